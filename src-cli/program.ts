import { Command, Option } from 'commander'
import { resolve } from 'node:path'
import { version } from '../package.json'
import { resolveHome } from '../src-main/home.ts'
import { CallsignError } from '../src-shared/errors.ts'
import { PANE_KINDS } from '../src-shared/kinds.ts'
import type { InputOf } from '../src-shared/operations.ts'
import { SETUP_FILE } from '../src-shared/worktrees.ts'
import { call } from './call.ts'
import { describeHistory, describePreview } from './history-output.ts'
import { explainSpawnFailure } from './kinds.ts'
import { openApp } from './open.ts'
import {
  describeImport,
  describeList,
  describeOffer,
  describeRename,
  describeShown,
  describeSpawn,
  describeStart,
  describeStatus,
  summarize,
} from './output.ts'
import { serve, stop } from './serve.ts'
import { parseSeconds, parseStates, wholeNumber } from './values.ts'
import { addWorktreeCommands } from './worktree-commands.ts'

const TARGET_HELP = `
A TARGET is a pane id, a tab id, a session id, or a name (exact, then ignoring case).
Inside a pane, "." is that pane. Put "--" before a name or text that begins with "-".`

const intentOption = (): Option =>
  new Option('--intent <intent>', 'a suggestion never replaces a name that a person chose').choices(['user', 'suggest'])
const timeoutOption = (): Option => new Option('--timeout <seconds>', 'give up after this long').argParser(parseSeconds)

export function buildProgram(): Command {
  const program = new Command('callsign')
    .description('A terminal multiplexer for coding agents. With no command, it opens the app.')
    .version(version)
    .option('--json', 'print one JSON value')
    .option('--browser', 'open the window in a browser')
    .addHelpText('after', TARGET_HELP)
    .configureHelp({ showGlobalOptions: true })
    .configureOutput({ outputError: () => undefined })
    .helpCommand(true)
    .exitOverride()
  const print = <T>(result: T, describe: (result: T) => string): void => {
    const text = program.opts()['json'] ? JSON.stringify(result) : describe(result)
    if (text !== '') console.log(text)
  }
  const command = (usage: string, description: string): Command =>
    program.command(usage).description(description).allowExcessArguments(false)

  program.allowExcessArguments().action(async ({ browser = false }: { browser?: boolean }) => {
    const [unknown] = program.args
    if (unknown !== undefined) throw new CallsignError('USAGE', `unknown command '${unknown}'`)
    const { status, where } = await openApp(resolveHome(), browser)
    print(status, ({ url }) =>
      where === 'desktop' ? '' : `Callsign is at ${url}\nIt runs until \`callsign stop\`.${describeStart(status)}`,
    )
  })

  command('serve', 'run the core with no window')
    .option('--port <number>', "the page's port on 127.0.0.1", wholeNumber(0, 65_535))
    .option('--detach', 'run in the background, and return once it is ready')
    .action(async (options: { port?: number; detach?: boolean }) => {
      print(await serve(resolveHome(), options), describeStatus)
      const { offer } = program.opts()['json'] ? {} : await call('importOffer', {})
      if (offer) console.log(describeOffer(offer))
    })

  command('status', "show the running core, and its page's address").action(async () =>
    print(await call('status', {}), describeStatus),
  )

  command('stop', "end the panes' processes and the core; the panes return with the next one").action(async () =>
    print(await stop(resolveHome()), () => 'Callsign has stopped.'),
  )

  command('spawn', 'open a pane')
    .argument('<kind>', `${PANE_KINDS.join(', ')}, gemini, or another of the "agents" in the settings`)
    .argument('[args...]', 'after "--": arguments for the agent, or a program to run instead of a shell')
    .option('--cwd <folder>', 'where it runs (default: here)')
    .option('--name <name>', 'name it from the start')
    .addOption(intentOption())
    .option('--prompt <text>', 'submit this once it is ready')
    .option('--resume <id>', 'continue a saved conversation, in its own folder')
    .option('--recreate', 'with --resume: first make its worktree again, if that has gone')
    .option('--worktree <branch>', "run in this branch's worktree, making either if need be")
    .option('--base <commit>', 'where a new branch starts (default: what is checked out here)')
    .option('--setup <command>', 'run this in a new worktree first')
    .option('--trust-setup', `agree to run the repository's ${SETUP_FILE}, as it is now`)
    .option('--split <target>', 'open to the right of this pane, not in a new tab')
    .option('--down', 'with --split: below it')
    .action(async (kind: string, args: string[], options: Omit<InputOf<'spawn'>, 'kind'>) => {
      if (options.down && options.split === undefined) throw new CallsignError('USAGE', '--down needs --split')
      const env = process.env as Record<string, string>
      const spawning = call('spawn', { ...options, kind, args, env, cwd: resolve(options.cwd ?? '.') })
      print(await spawning.catch((error: unknown) => Promise.reject(explainSpawnFailure(kind, error))), describeSpawn)
    })

  command('list', 'list the tabs and panes').action(async () => print(await call('list', {}), describeList))

  command('show <target>', 'describe a pane, or a conversation that is not open').action(async (target: string) =>
    print(await call('show', { target }), describeShown),
  )

  command('rename <target> <name>', 'rename a conversation, or a plain pane or tab')
    .addOption(intentOption())
    .option('--if-revision <number>', 'only if the name is still at this revision', wholeNumber(0))
    .action(async (target: string, name: string, options: Pick<InputOf<'rename'>, 'intent' | 'ifRevision'>) =>
      print(await call('rename', { ...options, target, name }), describeRename),
    )

  command('send <target> <text>', 'submit text once the program is ready for it')
    .option('--wait', 'return when the turn that it began ends or blocks')
    .addOption(new Option('--raw', 'send just those bytes, with no Enter').conflicts('wait'))
    .addOption(timeoutOption())
    .action(async (target: string, text: string, options: Pick<InputOf<'send'>, 'wait' | 'raw' | 'timeout'>) =>
      print(await call('send', { ...options, target, text }), summarize),
    )

  command('capture <target>', "print a pane's screen as plain text")
    .option('--lines <number>', 'the last lines instead, scrollback included', wholeNumber(1))
    .action(async (target: string, { lines }: { lines?: number }) =>
      print(await call('capture', { target, lines }), ({ text }) => text),
    )

  command('wait <target>', 'wait for a state, or for text')
    .addOption(
      new Option('--state <states>', 'one or more, such as idle,blocked').argParser(parseStates).conflicts('text'),
    )
    .option('--text <regex>', 'a JavaScript regular expression')
    .addOption(timeoutOption())
    .action(async (target: string, options: Omit<InputOf<'wait'>, 'target'>) => {
      if (!options.state && options.text === undefined) throw new CallsignError('USAGE', 'wait needs --state or --text')
      print(await call('wait', { ...options, target }), summarize)
    })

  command('start <target>', 'wake a sleeping pane, or start an ended one again').action(async (target: string) =>
    print(await call('start', { target }), summarize),
  )

  command('close <target>', 'close a pane; its conversation keeps its name').action(async (target: string) =>
    print(await call('close', { target }), ({ closed }) => `Closed ${closed.join(', ')}.`),
  )

  command('reopen', 'bring back the tab or pane that was closed last').action(async () =>
    print(await call('reopen', {}), summarize),
  )

  command('history [query...]', 'list every conversation on this machine, or search their names and what was said')
    .option('--limit <number>', 'at most this many (default: 50)', wholeNumber(1))
    .option('--offset <number>', 'after skipping this many', wholeNumber(0))
    .option('--project <folder>', 'only those in or under this folder')
    .action(async (words: string[], { project, ...page }: { project?: string; limit?: number; offset?: number }) => {
      const [query, folder] = [words.join(' '), project === undefined ? undefined : resolve(project)]
      const env = process.env as Record<string, string>
      const found = await call('history', { ...page, query, folder, env, catchUp: true })
      print(found, () => describeHistory(found, query))
    })

  command('preview <target>', 'print what was said in a conversation: its last messages, unless told otherwise')
    .option('--query <text>', 'the messages around the best match')
    .option('--from <number>', 'the messages from this place on, counting from 0', wholeNumber(0))
    .action(async (target: string, options: Omit<InputOf<'preview'>, 'target'>) =>
      print(await call('preview', { ...options, target }), describePreview),
    )

  addWorktreeCommands(program, print)

  command('import <files...>', "take in names from Callsign's JSON or CSV, or from Freshell's files").action(
    async (files: string[]) =>
      print(await call('import', { files: files.map((file) => resolve(file)) }), describeImport),
  )

  command('export', "print every conversation's name")
    .addOption(new Option('--format <format>').choices(['json', 'csv']).default('json'))
    .action(async ({ format }: InputOf<'export'>) => {
      const { text } = await call('export', { format })
      process.stdout.write(format === 'csv' && program.opts()['json'] ? `${JSON.stringify({ text })}\n` : text)
    })

  return program
}
