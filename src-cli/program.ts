import { Command } from 'commander'
import { version } from '../package.json'
import { resolveHome } from '../src-client/address.ts'
import { CallsignError } from '../src-shared/errors.ts'
import { addCoreCommands } from './commands/core.ts'
import { examplesText, type Print } from './commands/define.ts'
import { addHistoryCommands } from './commands/history.ts'
import { addLayoutCommands } from './commands/layout.ts'
import { addPaneCommands } from './commands/panes.ts'
import { addSetupCommands } from './commands/setup.ts'
import { addTalkingCommands } from './commands/talking.ts'
import { addWorktreeCommands } from './commands/worktrees.ts'
import { openApp } from './open.ts'
import { describeStart } from './output/describe.ts'

const TARGET_HELP = `
A TARGET is a pane id, a tab id, a session id, or a name (exact, then ignoring case).
Inside a pane, "." is that pane. Put "--" before a name or text that begins with "-".`

const EXAMPLES = [
  'callsign spawn claude --worktree fix/login --name Login --prompt "Fix the redirect loop"',
  'callsign wait Login --state idle,blocked',
  'callsign reply Login',
  'callsign close Login',
  'callsign spawn --resume Login',
]

const GROUPS: Record<string, ((program: Command, print: Print) => void)[]> = {
  'Panes:': [addPaneCommands],
  'Talking to a pane:': [addTalkingCommands],
  'Layout:': [addLayoutCommands],
  'History and worktrees:': [addHistoryCommands, addWorktreeCommands],
  'Callsign itself:': [addCoreCommands, addSetupCommands],
}

export function buildProgram(): Command {
  const program = new Command('callsign')
    .description('A terminal multiplexer for coding agents. With no command, it opens the app.')
    .version(version)
    .option('--json', 'print one JSON value')
    .option('--browser', 'open the window in a browser')
    .addHelpText('after', `${TARGET_HELP}\n${examplesText(EXAMPLES)}`)
    .configureHelp({ showGlobalOptions: true, subcommandTerm: (command) => command.name() })
    .configureOutput({ outputError: () => undefined })
    .exitOverride()
  const print: Print = (result, describe) => {
    const text = program.opts()['json'] ? JSON.stringify(result) : describe(result)
    if (text !== '') console.log(text)
  }

  program.allowExcessArguments().action(async ({ browser = false }: { browser?: boolean }) => {
    const [unknown] = program.args
    if (unknown !== undefined) throw new CallsignError('USAGE', `unknown command '${unknown}'`)
    const { status, where } = await openApp(resolveHome(), browser)
    print(status, ({ url }) =>
      where === 'desktop' ? '' : `Callsign is at ${url}\nIt runs until \`callsign stop\`.${describeStart(status)}`,
    )
  })
  for (const [group, adders] of Object.entries(GROUPS))
    for (const add of adders) add(program.commandsGroup(group), print)
  return program.helpCommand(true)
}
