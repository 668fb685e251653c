import type { Command } from 'commander'
import { resolve } from 'node:path'
import type { InputOf } from '../../src-shared/contract/operations.ts'
import { CallsignError } from '../../src-shared/errors.ts'
import { PANE_KINDS } from '../../src-shared/kinds.ts'
import { SETUP_FILE } from '../../src-shared/worktrees.ts'
import { call, callerEnvironment, spawnFolder } from '../call.ts'
import { describeList, describeRename, describeShown, describeSpawn, summarize } from '../output/describe.ts'
import { define, intentOption, type Print } from './define.ts'
import { explainSpawnFailure } from './kinds.ts'
import { textOrPiped } from './stdin.ts'
import { requireSplitForDown, wholeNumber } from './values.ts'

export function addPaneCommands(program: Command, print: Print): void {
  define(
    program,
    'spawn',
    'open a pane',
    'callsign spawn claude --name "Login bug" --prompt "Why does the redirect loop?"',
    'callsign spawn codex --worktree feat/invoices --prompt - < brief.md',
    'callsign spawn --resume "Login bug"',
    'callsign spawn shell --split . --down -- npm test',
  )
    .argument('[kind]', `${PANE_KINDS.join(', ')}, gemini, or another of the "agents" in the settings`)
    .argument('[args...]', 'after "--": arguments for the agent, or a program to run instead of a shell')
    .option('--cwd <folder>', 'where it runs (default: here); with --resume, where its folder has moved to')
    .option('--name <name>', 'name it from the start')
    .addOption(intentOption())
    .option('--prompt <text>', 'submit this once it is ready; "-" reads it from stdin')
    .option(
      '--resume <conversation>',
      'continue a saved one, by name or id, in its own folder; the kind is then optional',
    )
    .option('--recreate', 'with --resume: first make its worktree again, if that has gone')
    .option('--worktree <branch>', "run in this branch's worktree, making either if need be")
    .option('--base <commit>', 'where a new branch starts (default: what is checked out here)')
    .option('--setup <command>', 'run this in a new worktree first')
    .option('--trust-setup', `agree to run the repository's ${SETUP_FILE}, as it is now`)
    .option('--split <target>', 'open to the right of this pane, not in a new tab')
    .option('--down', 'with --split: below it')
    .action(async (word: string | undefined, words: string[], options: Omit<InputOf<'spawn'>, 'kind'>) => {
      // With --resume and no kind, the first word after "--" is the agent's.
      const [kind, args] = word?.startsWith('-') ? [undefined, [word, ...words]] : [word, words]
      if (kind === undefined && options.resume === undefined)
        throw new CallsignError('USAGE', "missing required argument 'kind'")
      requireSplitForDown(options)
      const prompt = options.prompt === undefined ? undefined : await textOrPiped(options.prompt)
      const input = { ...options, kind, args, prompt, env: callerEnvironment(), cwd: spawnFolder(options) }
      const explain = async (error: unknown): Promise<never> => {
        throw kind === undefined ? error : await explainSpawnFailure(kind, error)
      }
      print(await call('spawn', input).catch(explain), describeSpawn)
    })

  define(
    program,
    'list',
    'list the tabs and panes',
    'callsign list',
    `callsign list --json | jq -r '.panes[].title'`,
  ).action(async () => print(await call('list', {}), describeList))

  define(
    program,
    'show <target>',
    'describe a pane, or a conversation that is not open',
    'callsign show "Login bug"',
  ).action(async (target: string) => print(await call('show', { target }), describeShown))

  define(
    program,
    'rename <target> <name>',
    'rename a conversation, or a plain pane or tab',
    'callsign rename "Login bug" "Redirect loop"',
    'callsign rename . Review',
    `callsign rename Logs ''    # clears a plain pane's or tab's label`,
  )
    .addOption(intentOption())
    .option('--if-revision <number>', 'only if the name is still at this revision', wholeNumber(0))
    .action(async (target: string, name: string, options: Pick<InputOf<'rename'>, 'intent' | 'ifRevision'>) =>
      print(await call('rename', { ...options, target, name }), describeRename),
    )

  define(program, 'start <target>', 'wake a sleeping pane, or start an ended one again', 'callsign start Review')
    .option('--recreate', 'first make its worktree again, if that has gone')
    .option('--cwd <folder>', 'where its folder has moved to')
    .action(async (target: string, { recreate, cwd }: { recreate?: boolean; cwd?: string }) =>
      print(await call('start', { target, recreate, cwd: cwd && resolve(cwd) }), describeSpawn),
    )

  define(program, 'close <target>', 'close a pane; its conversation keeps its name', 'callsign close Review')
    .option('--whole-tab', 'close every pane of its tab')
    .action(async (target: string, { wholeTab }: { wholeTab?: boolean }) =>
      print(await call('close', { target, wholeTab }), ({ closed }) => `Closed ${closed.join(', ')}.`),
    )

  define(program, 'reopen', 'bring back the tab or pane that was closed last', 'callsign reopen').action(async () =>
    print(await call('reopen', {}), summarize),
  )
}
