import { Argument, Option, type Command } from 'commander'
import type { CommandWording } from '../../src-shared/contract/entry.ts'
import type { ValueRule } from './contract.at-build.ts'
import { parseSeconds, parseStates, wholeNumber } from './values.ts'

/** By the name that a value has in the help. */
const PARSERS: Partial<Record<string, (text: string) => unknown>> = {
  seconds: parseSeconds,
  states: parseStates,
  place: wholeNumber(1),
}

function withParser<T extends Argument | Option>(
  value: T,
  usage: string,
  { choices, leastWholeNumber }: ValueRule = {},
): T {
  const parser =
    leastWholeNumber === undefined ? PARSERS[/<(\w+)>/.exec(usage)?.[1] ?? ''] : wholeNumber(leastWholeNumber)
  if (parser) value.argParser(parser)
  else if (choices) value.choices(choices)
  return value
}

export function define(parent: Command, wording: CommandWording, rules: Record<string, ValueRule> = {}): Command {
  const command = parent
    .command(wording.usage)
    .description(wording.summary)
    .allowExcessArguments(false)
    .addHelpText('after', examplesText(wording.examples))
  for (const [usage, help] of Object.entries(wording.arguments ?? {})) command.addArgument(new Argument(usage, help))
  for (const argument of command.registeredArguments)
    withParser(argument, `<${argument.name()}>`, rules[argument.name()])
  for (const [usage, flag] of Object.entries(wording.flags ?? {})) {
    const { help, default: fallback, conflicts = [] } = typeof flag === 'string' ? { help: flag } : flag
    const option = new Option(usage, help).default(fallback).conflicts(conflicts)
    command.addOption(withParser(option, usage, rules[option.attributeName()]))
  }
  return command
}

export function examplesText(examples: string[]): string {
  return ['', examples.length === 1 ? 'Example:' : 'Examples:', ...examples.map((example) => `  ${example}`)].join('\n')
}
