import { Option, type Command } from 'commander'
import type { InputOf } from '../../src-shared/contract/operations.ts'
import { CallsignError } from '../../src-shared/errors.ts'
import type { Reply } from '../../src-shared/history.ts'
import { call } from '../call.ts'
import { streamEvents } from '../events.ts'
import { summarize } from '../output/describe.ts'
import { printableLines } from '../output/text.ts'
import { define, timeoutOption, type Print } from './define.ts'
import { pipedText, textOrPiped } from './stdin.ts'
import { parseStates, wholeNumber } from './values.ts'

function describeReply({ text, unfinished, truncated }: Reply): string {
  if (unfinished) console.error('callsign: its turn has not ended or has failed, so this may not be its answer.')
  if (truncated) console.error('callsign: the reply is longer, and this is its beginning.')
  return process.stdout.isTTY ? printableLines(text) : text
}

export function addTalkingCommands(program: Command, print: Print): void {
  define(
    program,
    'send <target> [text]',
    'submit text once the program is ready for it; "-" or none reads it from stdin',
    'callsign send Review "Check the last commit" --wait',
    'git diff | callsign send Review',
    `callsign send Review --raw "$(printf '\\033')"`,
  )
    .option('--wait', 'return when the turn that it began ends or blocks')
    .addOption(new Option('--raw', 'send just those bytes, with no Enter; a "-" is then a dash').conflicts('wait'))
    .addOption(timeoutOption())
    .action(
      async (target: string, given: string | undefined, options: Pick<InputOf<'send'>, 'wait' | 'raw' | 'timeout'>) => {
        const text = options.raw ? (given ?? (await pipedText())) : await textOrPiped(given)
        if (text === undefined) throw new CallsignError('USAGE', 'send needs text, as an argument or on stdin')
        print(await call('send', { ...options, target, text }), summarize)
      },
    )

  define(
    program,
    'retry <target>',
    'send a first prompt that was not taken, or take up a turn that failed or was cut off',
    'callsign retry Review',
  )
    .option('--discard', 'drop the unsent prompt instead')
    .addOption(timeoutOption())
    .action(async (target: string, options: Omit<InputOf<'retry'>, 'target'>) =>
      print(await call('retry', { ...options, target }), summarize),
    )

  define(
    program,
    'wait <targets...>',
    'wait for a state, or for text; of several panes, print the first',
    'callsign wait Auth Billing Search --state idle,blocked',
    `callsign wait Server --text 'listening on' --timeout 30`,
  )
    .addOption(
      new Option('--state <states>', 'one or more, such as idle,blocked').argParser(parseStates).conflicts('text'),
    )
    .option('--text <regex>', 'a JavaScript regular expression')
    .addOption(timeoutOption())
    .action(async ([first = '', ...more]: string[], options: Omit<InputOf<'wait'>, 'target'>) => {
      if (!options.state && options.text === undefined) throw new CallsignError('USAGE', 'wait needs --state or --text')
      print(await call('wait', { ...options, target: more.length === 0 ? first : [first, ...more] }), summarize)
    })

  define(
    program,
    'reply <target>',
    "print an agent's last reply, from its transcript",
    'callsign reply Review > review.md',
  ).action(async (target: string) => print(await call('reply', { target }), describeReply))

  define(program, 'capture <target>', "print a pane's screen as plain text", 'callsign capture Server --lines 200')
    .option('--lines <number>', 'the last lines instead, scrollback included', wholeNumber(1))
    .action(async (target: string, { lines }: { lines?: number }) =>
      print(await call('capture', { target, lines }), ({ text }) => text),
    )

  define(
    program,
    'events',
    'print each change as a line of JSON, until the core stops',
    `callsign events | jq -r 'select(.type == "state") | .pane.title + ": " + .pane.state'`,
  ).action(() => streamEvents((event) => console.log(JSON.stringify(event))))
}
