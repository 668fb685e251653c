import { systemProgram, type Invocation, type Platform, type Variables } from '../../../src-shared/node/platform.ts'

/** The user's command is shown as text, and then run. */
const SHOW_AND_RUN = String.raw`printf '\033[2m%s\033[0m\n' "$0" && exec /bin/sh -ec "$0"`

export function quoteForShell(text: string): string {
  return `'${text.replaceAll("'", `'\\''`)}'`
}

/** A path for a POSIX shell, which on Windows is Git's bash. */
export function pathForShell(platform: Platform, path: string): string {
  return quoteForShell(platform === 'win32' ? path.replaceAll('\\', '/') : path)
}

export interface ShellFacts {
  env: Variables
  /** The shell in the user's account. */
  accountShell: () => string | null
  find: (command: string) => string | undefined
}

/** Windows has no login shell: there it is the newer PowerShell if that is installed. */
export function defaultShell(platform: Platform, { env, accountShell, find }: ShellFacts): string {
  if (platform !== 'win32') return env['SHELL'] || accountShell() || '/bin/sh'
  return find('pwsh.exe') ?? systemProgram('WindowsPowerShell\\v1.0\\powershell.exe', env)
}

/** macOS sets up the user's environment in the profile of each terminal; Linux does it once, at log-in. */
export function defaultShellArgs(platform: Platform): string[] {
  return { darwin: ['-l'], win32: ['-NoLogo'] }[platform as string] ?? []
}

/** Shows a worktree's set-up command and runs it. It reaches PowerShell encoded, since a command line would lose its quotes. */
export function setupInvocation(platform: Platform, command: string, facts: ShellFacts): Invocation {
  if (platform !== 'win32') return { file: '/bin/sh', args: ['-c', SHOW_AND_RUN, command] }
  const script = [
    `Write-Host -ForegroundColor DarkGray '${command.replace(/['‘’‚‛]/g, '$&$&')}'`,
    "$ErrorActionPreference = 'Stop'; $PSNativeCommandUseErrorActionPreference = $true",
    command,
    'exit $LASTEXITCODE',
  ].join('\n')
  const encoded = Buffer.from(script, 'utf16le').toString('base64')
  // `npm` is a script there, which the default policy refuses.
  const args = ['-NoLogo', '-NoProfile', '-ExecutionPolicy', 'Bypass', '-EncodedCommand', encoded]
  return { file: defaultShell(platform, facts), args }
}

/** Windows ignores the case of a variable's name, and .NET programs fail on two that differ only by it. */
export function variableName(platform: Platform, name: string): string {
  return platform === 'win32' ? name.toUpperCase() : name
}

/** On a Mac it is the terminal that sets a locale, and without one programs take every other script for ASCII. */
export function localeFor(platform: Platform, env: Variables): Record<string, string> {
  const hasLocale = Boolean(env['LC_ALL'] || env['LC_CTYPE'] || env['LANG'])
  return platform === 'darwin' && !hasLocale ? { LANG: 'en_US.UTF-8' } : {}
}
