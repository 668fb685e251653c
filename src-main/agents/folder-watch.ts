import { watch, type FSWatcher } from 'node:fs'
import { isMissing } from '../files.ts'
import { logError } from '../log.ts'

/** An agent writes in bursts, and a title's record can be a moment ahead of the one that explains it. */
const SETTLE_MS = 200

/** Watches folders, not their subfolders, and reports the names that changed in each burst. */
export class FolderWatch {
  readonly #watchers = new Map<string, FSWatcher>()
  readonly #changed = new Set<string>()
  readonly #onChange: (names: string[]) => Promise<void>
  #timer: NodeJS.Timeout | undefined
  #closed = false

  constructor(onChange: (names: string[]) => Promise<void>) {
    this.#onChange = onChange
  }

  /** Returns whether the folder has only now come under watch. One that does not exist yet is left for a later call. */
  add(folder: string, isWanted: (name: string) => boolean): boolean {
    if (this.#closed || this.#watchers.has(folder)) return false
    try {
      const watcher = watch(folder, { persistent: false }, (_event, name) => {
        if (name !== null && isWanted(name)) this.note(name)
      })
      this.#watchers.set(
        folder,
        watcher.on('error', () => this.#watchers.delete(folder)),
      )
      return true
    } catch (error) {
      if (!isMissing(error)) logError(`watching ${folder}`, error)
      return false
    }
  }

  note(name: string): void {
    if (this.#closed) return
    this.#changed.add(name)
    this.#timer ??= setTimeout(() => {
      const names = [...this.#changed]
      this.#changed.clear()
      this.#timer = undefined
      this.#onChange(names).catch((error: unknown) => logError("reading an agent's store", error))
    }, SETTLE_MS)
  }

  close(): void {
    this.#closed = true
    clearTimeout(this.#timer)
    for (const watcher of this.#watchers.values()) watcher.close()
  }
}
