import { Argument, type Command } from 'commander'
import { pathToFileURL } from 'node:url'
import { BUNDLES } from '../../src-main/system/bundles.ts'
import { CallsignError } from '../../src-shared/errors.ts'
import { parseJson } from '../../src-shared/json.ts'
import { numeralFault } from '../../src-shared/numerals.ts'
import { flatSettings, settingAt } from '../../src-shared/setting-paths.ts'
import { call } from '../call.ts'
import { complete } from '../completion/complete.ts'
import { COMPLETION_SCRIPTS, type Shell } from '../completion/scripts.ts'
import { diagnose } from '../doctor.ts'
import { describeDiagnosis } from '../output/doctor.ts'
import { printable, table } from '../output/text.ts'
import { define, timeoutOption, type Print } from './define.ts'

/** Under the minute that most clients allow a call. */
const MCP_WAIT_SECONDS = 50

export function addSetupCommands(program: Command, print: Print): void {
  define(program, 'doctor', 'check the agents, git, the data folder and the PATH', 'callsign doctor').action(async () =>
    print(await diagnose(), describeDiagnosis),
  )

  define(
    program,
    'settings [key] [value]',
    'print the settings, or change one; a value is JSON, or else text',
    'callsign settings',
    'callsign settings mcp.enabled false',
    `callsign settings agents.claude.args '["--model", "opus"]'`,
  )
    .option('--unset', 'return it to its default')
    .action(async (key: string | undefined, text: string | undefined, { unset }: { unset?: boolean }) => {
      if (unset && (key === undefined || text !== undefined))
        throw new CallsignError('USAGE', '--unset takes a key and no value')
      const fault = text !== undefined && parseJson(text) !== undefined && numeralFault(text.trim())
      if (fault) throw new CallsignError('INVALID_INPUT', `${key} ${fault}. Nothing changed.`)
      const path = key?.split('.') ?? []
      const change =
        unset || text !== undefined
          ? { key: path, value: text === undefined ? undefined : (parseJson(text) ?? text) }
          : {}
      const { values, problem } = await call('settings', change)
      if (problem) console.error(printable(`callsign: settings.json: ${problem}`))
      const value = settingAt(values, path)
      if (value === undefined && !unset)
        throw new CallsignError('NOT_FOUND', `${key} is not set. \`callsign settings\` lists what is.`)
      const rows = flatSettings(value ?? {}, path).map(([name, leaf]) => [name, JSON.stringify(leaf)])
      print(value ?? null, () => table(rows))
    })

  define(
    program,
    'mcp',
    'serve the commands to an agent, as MCP tools on stdio',
    'claude mcp add callsign -- callsign mcp',
  )
    .addOption(timeoutOption('how long a call waits unless it says otherwise').default(MCP_WAIT_SECONDS))
    .action(async ({ timeout }: { timeout: number }) => {
      // A bundle of its own, so that no other command pays for loading the SDK.
      const { serveMcp } = (await import(pathToFileURL(BUNDLES.mcp).href)) as typeof import('../mcp/server.ts')
      serveMcp(timeout)
    })

  define(
    program,
    'completion',
    "print the script that completes commands and panes' names",
    'eval "$(callsign completion bash)"    # in ~/.bashrc',
    'eval "$(callsign completion zsh)"     # in ~/.zshrc',
    'callsign completion fish | source     # in ~/.config/fish/config.fish',
  )
    .alias('completions')
    .addArgument(new Argument('<shell>').choices(Object.keys(COMPLETION_SCRIPTS)))
    .action((shell: Shell) => print({ script: COMPLETION_SCRIPTS[shell] }, ({ script }) => script))

  program.command('__complete <shell> <line>', { hidden: true }).action(async (shell: Shell, line: string) => {
    console.log((await complete(program, shell, line)).join('\n'))
  })
}
