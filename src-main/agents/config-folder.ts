import { homedir } from 'node:os'
import { resolve } from 'node:path'
import type { Environment } from '../system/environment.ts'

/** The folder that `variable` names in a pane's environment, else its default under that environment's home. */
export function configFolder(env: Environment, variable: string, ...underHome: string[]): string {
  const home = (process.platform === 'win32' ? env['USERPROFILE'] : env['HOME']) || homedir()
  return resolve(env[variable] || resolve(home, ...underHome))
}
