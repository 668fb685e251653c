import { pathsOn, type Platform, type Variables } from '../../../src-shared/node/platform.ts'

export interface CommandFolders {
  /** The folders on the PATH that are meant for a user's commands, the best first. */
  onPath: string[]
  /** Where the command goes when none of those can be written. */
  fallback: string
}

/** A version manager's folder is never one of them: it leaves the PATH when the version changes. */
export function commandFolders(platform: Platform, home: string, env: Variables): CommandFolders {
  const paths = pathsOn(platform)
  const fallback = paths.join(home, '.local', 'bin')
  const others =
    platform === 'win32'
      ? [paths.join(env['LOCALAPPDATA'] ?? paths.join(home, 'AppData', 'Local'), 'Microsoft', 'WindowsApps')]
      : [paths.join(home, 'bin'), ...(platform === 'darwin' ? ['/opt/homebrew/bin'] : []), '/usr/local/bin']
  const entries = env['PATH']?.split(paths.delimiter).filter((entry) => paths.isAbsolute(entry)) ?? []
  const isOnPath = (folder: string): boolean => entries.some((entry) => paths.relative(entry, folder) === '')
  return { onPath: [fallback, ...others].filter(isOnPath), fallback }
}

/** A Mac runs an app that has not been moved since its download from a place that is gone at the next start. */
export function isPassingPlace(platform: Platform, execPath: string): boolean {
  return platform === 'darwin' && /\/AppTranslocation\/|^\/Volumes\/Callsign[^/]*\/Callsign\.app\//.test(execPath)
}

export function howToExtendPath(platform: Platform, folder: string): string {
  return platform === 'win32'
    ? `Add ${folder} to Path, under "Edit environment variables for your account".`
    : `Add this line to your shell's profile:\n\nexport PATH="$HOME/.local/bin:$PATH"`
}
