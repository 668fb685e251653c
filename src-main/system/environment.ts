import { delimiter, dirname, join, sep } from 'node:path'
import { version } from '../../package.json'
import { parseJson } from '../../src-shared/json.ts'
import { BUNDLES } from './bundles.ts'
import { withoutAppImage } from './platform/installation.ts'
import { localeFor, variableName } from './platform/shells.ts'
import { isSetByAgent } from './tool-shells.ts'

export type Environment = Record<string, string>

/** Holds the values that a launch replaced, so that a pane started from inside it gets the user's own again. */
const REPLACED = 'CALLSIGN_REPLACED'

/** In the run folder. It holds the shims that stand before the agents on a shell's PATH. */
export const SHIMS_FOLDER = 'agent-shims'

/** One for the process, as `process.env` is. */
let login: Environment = {}

/** These describe the terminal or launcher that Callsign was started from, and mislead a program in a pane. */
const NOT_INHERITED = [
  /^(CALLSIGN_|NODE_CHANNEL_|CHROME_DESKTOP$|ELECTRON_(RUN_AS_NODE|NO_ATTACH_CONSOLE|NO_ASAR)$)/,
  /^(TMUX|TMUX_PANE|STY|WINDOWID|COLUMNS|LINES|SHLVL|OLDPWD|PWD|_)$/,
  /^(TERM_(PROGRAM|SESSION_ID)|LC_TERMINAL|ITERM_|KITTY_|WEZTERM_|GHOSTTY_|ZELLIJ|VTE_VERSION$|WT_SESSION$)/,
]

/** npm also sets EDITOR, to vi, for a user who has none. */
function setByNpm(key: string, env: NodeJS.ProcessEnv): boolean {
  if (env['npm_execpath'] === undefined) return false
  return /^(npm_|INIT_CWD$|NODE$|COLOR$)/.test(key) || (key === 'EDITOR' && env[key] === 'vi')
}

/** What `npm start` and `npm test` put on the PATH; the first of them holds Callsign's private Node. */
function addedByNpm(entry: string, env: NodeJS.ProcessEnv): boolean {
  if (env['npm_config_local_prefix'] !== BUNDLES.packageRoot) return false
  if (entry.endsWith('node-gyp-bin')) return true
  for (let folder = BUNDLES.packageRoot; ; folder = dirname(folder)) {
    if (entry === join(folder, 'node_modules', '.bin')) return true
    if (folder === dirname(folder)) return false
  }
}

function isShimFolder(entry: string): boolean {
  return entry.includes(`${sep}run${sep}${SHIMS_FOLDER}${sep}`)
}

/** Chromium's word for no bus, set before any of Callsign's code runs. It stops a program from finding one itself. */
function isDisabledBus(key: string, value: string): boolean {
  return key === 'DBUS_SESSION_BUS_ADDRESS' && value === 'disabled:'
}

function replacedIn(env: NodeJS.ProcessEnv): Record<string, string | null> | undefined {
  return parseJson(env[REPLACED] ?? '{}') as Record<string, string | null> | undefined
}

/** Electron sets variables for its own toolkit as it becomes ready. Panes get the user's values for them. */
export function disownChangesSince(before: NodeJS.ProcessEnv): void {
  const changed = Object.keys({ ...before, ...process.env }).filter((key) => process.env[key] !== before[key])
  const replaced = Object.fromEntries(changed.map((key) => [key, before[key] ?? null]))
  process.env[REPLACED] = JSON.stringify({ ...replaced, ...replacedIn(before) })
}

/** Without what Callsign, or whatever started it, has added. */
export function ownEnvironment(source: NodeJS.ProcessEnv): Environment {
  const env: Environment = {}
  for (const [key, value] of Object.entries({ ...withoutAppImage(source), ...replacedIn(source) })) {
    if (typeof value !== 'string' || setByNpm(key, source) || isDisabledBus(key, value)) continue
    if (NOT_INHERITED.some((pattern) => pattern.test(key)) || isSetByAgent(key, source)) continue
    const name = variableName(process.platform, key)
    if (name !== 'PATH') env[name] = value
    else
      env['PATH'] = joinPaths(
        value.split(delimiter).filter((entry) => !addedByNpm(entry, source) && !isShimFolder(entry)),
      )
  }
  return env
}

function joinPaths(paths: (string | undefined)[]): string {
  const entries = paths.flatMap((path) => path?.split(delimiter) ?? []).filter((entry) => entry !== '')
  return [...new Set(entries)].join(delimiter)
}

export function adoptLoginEnvironment(env: Environment): void {
  login = ownEnvironment(env)
}

/** The user's environment: the core's, then the login shell's, then that of whoever asked for the pane. */
export function userEnvironment(core: NodeJS.ProcessEnv, caller: Environment = {}): Environment {
  const [base, over] = [ownEnvironment(core), ownEnvironment(caller)]
  // A folder that only the core has was put there on purpose, as by an activated environment, so it stays ahead.
  const atLogin = login['PATH']?.split(delimiter) ?? []
  const onlyCores = base['PATH']?.split(delimiter).filter((entry) => !atLogin.includes(entry)) ?? []
  return { ...base, ...login, ...over, PATH: joinPaths([over['PATH'], ...onlyCores, ...atLogin]) }
}

/** Where zsh looked before its first file moved it. A new zsh must start there too, or it would skip that file. */
export function firstZshFolder({ ZDOTDIR }: Environment): string {
  return (ZDOTDIR === login['ZDOTDIR'] ? ownEnvironment(process.env)['ZDOTDIR'] : ZDOTDIR) ?? ''
}

/** The values of the variables that locate an agent's config, with null for one that is not set. */
export function configIn(env: Environment, variables: string[]): Record<string, string | null> {
  return Object.fromEntries(variables.map((key) => [key, env[key] ?? null]))
}

/** Puts an agent's config back where it was, which for a null is wherever it goes by default. */
export function withConfig(env: Environment, config: Record<string, string | null>): Environment {
  const entries = Object.entries({ ...env, ...config })
  return Object.fromEntries(entries.filter((entry): entry is [string, string] => entry[1] !== null))
}

/** A launch's variables, with a note of the user's own values for them. */
export function withReplaced(user: Environment, launch: Environment): Environment {
  const replaced = Object.fromEntries(Object.keys(launch).map((key) => [key, user[key] ?? null]))
  return { ...launch, [REPLACED]: JSON.stringify(replaced) }
}

export function paneEnvironment(
  user: Environment,
  pane: { id: string; home: string; bin: string; port?: number },
  launch: Environment,
  firstOnPath: string[] = [],
): Environment {
  return {
    ...user,
    ...localeFor(process.platform, user),
    ...withReplaced(user, launch),
    PATH: joinPaths([...firstOnPath, pane.bin, user['PATH']]),
    TERM: 'xterm-256color',
    COLORTERM: 'truecolor',
    TERM_PROGRAM: 'Callsign',
    TERM_PROGRAM_VERSION: version,
    CALLSIGN_HOME: pane.home,
    CALLSIGN_PANE: pane.id,
    ...(pane.port !== undefined && { CALLSIGN_PORT: String(pane.port) }),
  }
}
