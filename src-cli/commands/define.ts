import { Option, type Command } from 'commander'
import { parseSeconds } from './values.ts'

/** Prints the result as JSON, or as `describe` puts it for people. */
export type Print = <T>(result: T, describe: (result: T) => string) => void

export function define(parent: Command, usage: string, description: string, ...examples: string[]): Command {
  return parent
    .command(usage)
    .description(description)
    .allowExcessArguments(false)
    .addHelpText('after', examplesText(examples))
}

export function examplesText(examples: string[]): string {
  return ['', examples.length === 1 ? 'Example:' : 'Examples:', ...examples.map((example) => `  ${example}`)].join('\n')
}

export function intentOption(): Option {
  return new Option('--intent <intent>', 'a suggestion never replaces a name that a person chose').choices([
    'user',
    'suggest',
  ])
}

export function timeoutOption(description: string = 'give up after this long'): Option {
  return new Option('--timeout <seconds>', description).argParser(parseSeconds)
}
