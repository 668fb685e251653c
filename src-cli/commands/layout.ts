import type { Command } from 'commander'
import type { InputOf } from '../../src-shared/contract/operations.ts'
import { call } from '../call.ts'
import { describeList, summarize } from '../output/describe.ts'
import { define, type Print } from './define.ts'
import { requireSplitForDown, wholeNumber } from './values.ts'

export function addLayoutCommands(program: Command, print: Print): void {
  define(program, 'focus <target>', 'go to a pane, in the window that was used last', 'callsign focus Review').action(
    async (target: string) => print(await call('focus', { target, reveal: true }), summarize),
  )

  define(
    program,
    'zoom <target>',
    'go to a pane, and show it alone in its tab',
    'callsign zoom Review',
    'callsign zoom Review --off',
  )
    .option('--off', 'show its whole tab again')
    .action(async (target: string, { off }: { off?: boolean }) => print(await call('zoom', { target, off }), summarize))

  define(
    program,
    'move <target>',
    'move a pane beside another, or to a tab of its own',
    'callsign move Review --split "Login bug" --down',
    'callsign move Review',
  )
    .option('--split <target>', 'to the right of this pane')
    .option('--down', 'with --split: below it')
    .action(async (target: string, options: Omit<InputOf<'move'>, 'target'>) => {
      requireSplitForDown(options)
      print(await call('move', { ...options, target }), summarize)
    })

  define(program, 'swap <target> <other>', 'exchange the places of two panes', 'callsign swap . Review').action(
    async (target: string, other: string) => print(await call('swap', { target, with: other }), summarize),
  )

  define(program, 'move-tab <target>', "put a pane's tab at another place in the row", 'callsign move-tab Review 1')
    .argument('<place>', 'counting from 1', wholeNumber(1))
    .action(async (target: string, place: number) => {
      await call('moveTab', { target, position: place - 1 })
      print(await call('list', {}), describeList)
    })
}
