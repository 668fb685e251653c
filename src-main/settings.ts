import { EventEmitter } from 'node:events'
import { existsSync, readFileSync, realpathSync, statSync, writeFileSync } from 'node:fs'
import { CallsignError, messageOf, systemCodeOf } from '../src-shared/errors.ts'
import { DEFAULT_SETTINGS, type SettingsState, type SettingValues } from '../src-shared/settings.ts'
import { settingAt } from '../src-shared/setting-paths.ts'
import { brokenLinkTo, isMissing, writePrivateFile } from './files.ts'
import { FolderWatch } from './folder-watch.ts'
import { parseSettings, withSetting } from './settings-file.ts'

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

/** `settings.json`, read when a value is needed and when the file changes. */
export class Settings extends EventEmitter<{ change: [] }> {
  state: SettingsState
  readonly #path: string
  readonly #watch = new FolderWatch(() => this.#timer.refresh())
  readonly #timer = setTimeout(() => this.#follow(), SETTLE_MS).unref()
  #text: string | undefined

  constructor(path: string) {
    super()
    this.setMaxListeners(0)
    this.#path = path
    // A file that has never been readable may be one that says no, so nothing is spent meanwhile.
    this.state = { path, values: { ...DEFAULT_SETTINGS, naming: { generate: false } } }
    try {
      writeFileSync(path, FIRST_FILE, { flag: 'wx' })
    } catch (error) {
      if (systemCodeOf(error) !== 'EEXIST') throw error
    }
    this.#follow()
  }

  /** A file with a fault in it leaves the last good values in force. */
  read(hasSettled: boolean = false): SettingValues {
    try {
      const text = this.#source()
      if (text === '' && !hasSettled) return this.state.values
      if (text !== this.#text) this.#become({ path: this.#path, values: parseSettings(text) })
      this.#text = text
    } catch (error) {
      this.#text = undefined
      this.#become({ ...this.state, problem: messageOf(error) })
    }
    return this.state.values
  }

  /** Undefined returns it to its default. */
  set(path: string[], value: unknown): void {
    let text: string
    try {
      text = withSetting(this.#source(), path, value)
      const values = parseSettings(text)
      if (value !== undefined && settingAt(values, path) === undefined)
        throw new Error(`There is no setting ${path.join('.')}`)
    } catch (error) {
      throw new CallsignError('INVALID_INPUT', `${this.#path} was left as it is. ${messageOf(error)}.`)
    }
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

  #source(): string {
    try {
      return readFileSync(this.#path, 'utf8')
    } catch (error) {
      if (brokenLinkTo(this.#path)) throw new Error('It is a link to something that is not there')
      if (isMissing(error)) return ''
      throw error
    }
  }

  #follow(): void {
    for (const path of [this.#path, this.#realPath()]) this.#watch.addWayTo(path)
    this.read(true)
  }

  #become(state: SettingsState): void {
    if (JSON.stringify(state) === JSON.stringify(this.state)) return
    this.state = state
    this.emit('change')
  }
}
