import { readFileSync } from 'node:fs'
import { userInfo } from 'node:os'
import { delimiter, isAbsolute, resolve } from 'node:path'
import which from 'which'
import { CallsignError } from '../../src-shared/errors.ts'
import type { Invocation, Variables } from '../../src-shared/node/platform.ts'
import type { SettingValues } from '../../src-shared/settings.ts'
import type { Environment } from './environment.ts'
import { expandPath } from './files.ts'
import { invocationOf, WINDOWS_PROGRAMS } from './platform/commands.ts'
import { defaultShell, defaultShellArgs, type ShellFacts } from './platform/shells.ts'

/** Folder by folder, because on Windows `which` looks first in the core's own, which may be someone else's project. */
export function lookUp(command: string, env: Variables): string | undefined {
  const folders = isAbsolute(command) ? [''] : (env['PATH']?.split(delimiter).filter(Boolean) ?? [])
  for (const folder of folders) {
    const path = resolve(folder.replace(/^"(.*)"$/, '$1'), command)
    const file = which.sync(path, { pathExt: WINDOWS_PROGRAMS, nothrow: true })
    if (file !== null) return file
  }
  return undefined
}

/** The file that `command` means in a pane, or MISSING_PROGRAM with `remedy`. */
export function findProgram(command: string, cwd: string, env: Environment, remedy: string): string {
  const isPath = /[\\/]/.test(command)
  const file = lookUp(isPath ? resolve(cwd, command) : command, env)
  if (file !== undefined) return file
  const cause = isPath
    ? `${resolve(cwd, command)} is not a program that can be run.`
    : `\`${command}\` is not on the PATH.`
  throw new CallsignError('MISSING_PROGRAM', `${cause} ${remedy}`)
}

/** How this system starts a file that `findProgram` gave. */
export function invocationFor(file: string, args: string[], env: Variables): Invocation {
  const disk = { read: (path: string) => readFileSync(path, 'utf8'), find: (command: string) => lookUp(command, env) }
  return invocationOf(process.platform, file, args, env, disk)
}

/** A command from the settings, where no shell has expanded its `~`. */
export function withHome(command: string): string {
  return /^~[\\/]/.test(command) ? expandPath(command) : command
}

export function shellFacts(env: Environment): ShellFacts {
  return { env, accountShell: () => userInfo().shell, find: (command) => lookUp(command, env) }
}

export function loginShell(env: Environment): string {
  return defaultShell(process.platform, shellFacts(env))
}

export function shellOf(
  { command, args }: SettingValues['shell'],
  env: Environment,
): { command: string; args: string[] } {
  if (command !== undefined) return { command: withHome(command), args }
  return { command: loginShell(env), args: args.length === 0 ? defaultShellArgs(process.platform) : args }
}
