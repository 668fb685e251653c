import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { realpathSync } from 'node:fs'
import { homedir } from 'node:os'
import { setTimeout as sleep } from 'node:timers/promises'
import { CallsignError, messageOf } from '../../src-shared/errors.ts'
import type { SettingValues } from '../../src-shared/settings.ts'
import { splitWords } from '../../src-shared/words.ts'
import type { Environment } from './environment.ts'
import { editorCall, usualEditors, type FilePlace } from './platform/editors.ts'
import { findProgram, invocationFor, lookUp, withHome } from './programs.ts'

/** An editor that cannot start says so at once. One that can may run for days. */
const FAILS_WITHIN_MS = 2000

export interface EditorLaunch {
  file: string
  args: string[]
  hasWindow: boolean
}

/** A relative path is from the home folder, so that it never means a program of the project's. */
function chosenEditor({ command, args }: SettingValues['editor'], env: Environment): { file: string; args: string[] } {
  const find = (name: string, remedy: string): string => findProgram(withHome(name), homedir(), env, remedy)
  if (command !== undefined) return { file: find(command, 'Check the setting editor.command.'), args }
  for (const variable of ['VISUAL', 'EDITOR']) {
    const value = env[variable]?.trim()
    if (!value) continue
    // It is a command line, or else a path with spaces that nobody quoted.
    const [name = '', ...own] = lookUp(value, env) === undefined ? splitWords(value) : [value]
    return { file: find(name, `Check ${variable}, or choose an editor in Settings.`), args: [...own, ...args] }
  }
  for (const name of usualEditors(process.platform, env)) {
    const file = lookUp(name, env)
    if (file !== undefined) return { file, args }
  }
  const message = 'No editor was found. Choose one in Settings (editor.command), or set VISUAL or EDITOR.'
  throw new CallsignError('MISSING_PROGRAM', message)
}

/** How the user's editor opens a place in a file. Nothing is started. */
export function planEditor(setting: SettingValues['editor'], env: Environment, place: FilePlace): EditorLaunch {
  const { file, args: own } = chosenEditor(setting, env)
  const { args, hasWindow } = editorCall(process.platform, env, { paths: [file, realpathSync(file)], args: own }, place)
  return { file, args, hasWindow: setting.opensIn === 'auto' ? hasWindow : setting.opensIn === 'window' }
}

/** It outlives Callsign. */
export async function startEditorWindow(editor: EditorLaunch, cwd: string, env: Environment): Promise<void> {
  const { file, args, isVerbatim } = invocationFor(editor.file, editor.args, env)
  const child = spawn(file, args, { cwd, env, detached: true, stdio: 'ignore', windowsVerbatimArguments: isVerbatim })
  child.unref()
  const failure = await Promise.race([
    once(child, 'exit').then(
      ([code, signal]) => code !== 0 && (signal ? `was ended by ${signal}` : `exited with code ${code}`),
      (error: unknown) => `could not be started: ${messageOf(error)}`,
    ),
    sleep(FAILS_WITHIN_MS, false as const, { ref: false }),
  ])
  if (failure)
    throw new CallsignError('EXITED', `The editor ${editor.file} ${failure}. You can choose one in Settings.`)
}
