import envPaths from 'env-paths'
import { join, resolve } from 'node:path'

export function resolveHome(env: NodeJS.ProcessEnv = process.env): string {
  return resolve(env['CALLSIGN_HOME'] || envPaths('callsign', { suffix: '' }).data)
}

export interface HomePaths {
  database: string
  historyIndex: string
  screens: string
  settings: string
  imports: string
  lock: string
  log: string
  /** What the runtime itself prints, as when it crashes. */
  stderr: string
  /** Private to the user. */
  run: string
  address: string
  bin: string
}

export function homePaths(home: string): HomePaths {
  const run = join(home, 'run')
  return {
    database: join(home, 'callsign.db'),
    historyIndex: join(home, 'history.db'),
    screens: join(home, 'screens'),
    settings: join(home, 'settings.json'),
    imports: join(home, 'imports'),
    lock: join(home, 'core.lock'),
    log: join(home, 'core.log'),
    stderr: join(home, 'stderr.log'),
    run,
    address: join(run, 'address.json'),
    bin: join(run, 'bin'),
  }
}
