import { EventEmitter } from 'node:events'
import { existsSync, readFileSync, realpathSync, rmSync, statSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { isDeepStrictEqual } from 'node:util'
import { CallsignError, messageOf, systemCodeOf } from '../../src-shared/errors.ts'
import { valueFault } from '../../src-shared/setting-faults.ts'
import { settingAt } from '../../src-shared/setting-paths.ts'
import { DEFAULT_SETTINGS, type SettingsState, type SettingValues } from '../../src-shared/settings.ts'
import { brokenLinkTo, isMissing, writePrivateFile } from '../system/files.ts'
import { FolderWatch } from '../system/folder-watch.ts'
import { logError } from '../system/log.ts'
import { parseSettings, unknownKeys, withSetting } from './settings-file.ts'

const FIRST_FILE = `// Callsign's settings. Comments are allowed, and a change applies at once.
{
  "naming": {
    // Ask each conversation's own agent for a short title, after its first prompt.
    // This is one small request on your own plan or API key, and at most three if it fails.
    "generate": true,
  },
}
`
/** An editor may empty the file before it writes it. */
const SETTLE_MS = 100

/** A file that has never been readable may be one that says no, so nothing is spent meanwhile. */
const CAUTIOUS_SETTINGS: SettingValues = { ...DEFAULT_SETTINGS, naming: { generate: false } }

const lastGoodPathOf = (path: string): string => join(dirname(path), 'settings.last-good.json')

function sourceOf(path: string): string {
  try {
    return readFileSync(path, 'utf8')
  } catch (error) {
    if (brokenLinkTo(path)) throw new Error('It is a link to something that is not there')
    if (isMissing(error)) return ''
    throw error
  }
}

function savedLastGood(path: string): SettingValues | undefined {
  try {
    return parseSettings(readFileSync(lastGoodPathOf(path), 'utf8'))
  } catch {
    return undefined
  }
}

/** Throws the text's fault, if it has one. */
function stateOf(path: string, text: string): SettingsState {
  const values = parseSettings(text)
  const unknown = unknownKeys(text, values)
  if (unknown.length === 0) return { path, values }
  const verdict = unknown.length === 1 ? 'is not a setting, and has' : 'are not settings, and have'
  return { path, values, problem: `${new Intl.ListFormat('en').format(unknown)} ${verdict} no effect.` }
}

function stateAfterFault(path: string, fault: unknown, lastGood: SettingValues | undefined): SettingsState {
  const inForce = lastGood
    ? 'The last good settings stay in force.'
    : 'There is no earlier good copy, so the defaults are in force.'
  return { path, values: lastGood ?? CAUTIOUS_SETTINGS, problem: `${messageOf(fault)}. ${inForce}` }
}

/** What a core would start with. It writes nothing. */
export function inspectSettings(path: string): SettingsState {
  try {
    return stateOf(path, sourceOf(path))
  } catch (error) {
    return stateAfterFault(path, error, savedLastGood(path))
  }
}

/** `settings.json`, read when a value is needed and when the file changes. */
export class Settings extends EventEmitter<{ change: [] }> {
  state: SettingsState
  readonly #path: string
  readonly #watch = new FolderWatch(() => this.#timer.refresh())
  readonly #timer = setTimeout(() => this.#follow(), SETTLE_MS).unref()
  #text: string | undefined
  #lastGood: SettingValues | undefined

  constructor(path: string) {
    super()
    this.setMaxListeners(0)
    this.#path = path
    this.#lastGood = savedLastGood(path)
    this.state = { path, values: CAUTIOUS_SETTINGS }
    try {
      writeFileSync(path, FIRST_FILE, { flag: 'wx' })
    } catch (error) {
      if (systemCodeOf(error) !== 'EEXIST') throw error
    }
    this.#follow()
  }

  /** A file with a fault in it leaves the last good values in force, across restarts too. */
  read(hasSettled: boolean = false): SettingValues {
    try {
      const text = sourceOf(this.#path)
      if (text === this.#text || (text === '' && !hasSettled)) return this.state.values
      const state = stateOf(this.#path, text)
      this.#text = text
      this.#keepAsLastGood(text, state.values)
      this.#become(state)
    } catch (error) {
      this.#text = undefined
      const state = stateAfterFault(this.#path, error, this.#lastGood)
      // Each read meets the same fault again.
      if (!isDeepStrictEqual(state, this.state)) this.#become(state)
    }
    return this.state.values
  }

  /** Undefined returns it to its default. */
  set(path: string[], value: unknown): void {
    const refusal = (why: string): Error => new CallsignError('INVALID_INPUT', `${why}. Nothing changed.`)
    const fault = valueFault(path, value)
    if (fault) throw refusal(`${path.join('.')} ${fault}`)
    let text: string
    let values: SettingValues
    try {
      text = withSetting(sourceOf(this.#path), path, value)
      values = parseSettings(text)
    } catch (error) {
      throw refusal(`Mend ${this.#path} first: ${messageOf(error)}`)
    }
    if (value !== undefined && settingAt(values, path) === undefined)
      throw refusal(`There is no setting ${path.join('.')}`)
    try {
      // It may be a link into someone's dotfiles, and must stay one.
      const real = this.#realPath()
      writePrivateFile(real, text, statSync(real, { throwIfNoEntry: false })?.mode)
    } catch (error) {
      throw new CallsignError('STORE_FAILED', `Could not save ${this.#path}: ${messageOf(error)}`)
    }
    this.read()
  }

  close(): void {
    this.#watch.close()
    clearTimeout(this.#timer)
  }

  #realPath(): string {
    return existsSync(this.#path) ? realpathSync(this.#path) : this.#path
  }

  #keepAsLastGood(text: string, values: SettingValues): void {
    this.#lastGood = values
    try {
      // The file may have gone with the whole data folder, which a write would make again.
      if (text === '') rmSync(lastGoodPathOf(this.#path), { force: true })
      else writePrivateFile(lastGoodPathOf(this.#path), text)
    } catch (error) {
      logError('keeping a copy of the settings', error)
    }
  }

  #follow(): void {
    for (const path of [this.#path, this.#realPath()]) this.#watch.addWayTo(path)
    this.read(true)
  }

  #become(state: SettingsState): void {
    this.state = state
    this.emit('change')
  }
}
