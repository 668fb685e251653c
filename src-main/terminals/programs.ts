import { userInfo } from 'node:os'
import { resolve } from 'node:path'
import which from 'which'
import { CallsignError } from '../../src-shared/errors.ts'
import type { SettingValues } from '../../src-shared/settings.ts'
import { expandPath } from '../files.ts'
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

/** A command from the settings, where no shell has expanded its `~`. */
export function withHome(command: string): string {
  return /^~[\\/]/.test(command) ? expandPath(command) : command
}

export function loginShell(env: Environment): string {
  return process.platform === 'win32' ? 'powershell.exe' : env['SHELL'] || userInfo().shell || '/bin/sh'
}

export function shellOf(
  { command, args }: SettingValues['shell'],
  env: Environment,
): { command: string; args: string[] } {
  if (command !== undefined) return { command: withHome(command), args }
  // macOS sets up the user's environment in the profile of each terminal; Linux does it once, at log-in.
  return { command: loginShell(env), args: args.length === 0 && process.platform === 'darwin' ? ['-l'] : args }
}
