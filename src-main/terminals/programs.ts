import { userInfo } from 'node:os'
import { resolve } from 'node:path'
import which from 'which'
import { CallsignError } from '../../src-shared/errors.ts'
import type { Environment } from './environment.ts'

/** The file that `command` means in a pane, or MISSING_PROGRAM with `remedy`. */
export function findProgram(command: string, cwd: string, env: Environment, remedy: string): string {
  const isPath = /[\\/]/.test(command)
  const file = which.sync(isPath ? resolve(cwd, command) : command, { path: env['PATH'], nothrow: true })
  if (file !== null) return file
  const cause = isPath
    ? `${resolve(cwd, command)} is not a program that can be run.`
    : `\`${command}\` is not on the PATH.`
  throw new CallsignError('MISSING_PROGRAM', `${cause} ${remedy}`)
}

export function defaultShell(env: Environment): string[] {
  if (process.platform === 'win32') return ['powershell.exe']
  const shell = env['SHELL'] || userInfo().shell || '/bin/sh'
  // macOS sets up the user's environment in the profile of each terminal; Linux does it once, at log-in.
  return process.platform === 'darwin' ? [shell, '-l'] : [shell]
}
