import { watch, type FSWatcher } from 'node:fs'
import { basename, dirname, join } from 'node:path'
import pLimit from 'p-limit'
import { messageOf } from '../../src-shared/errors.ts'
import type { HistoryProblem } from '../../src-shared/history.ts'
import { isFolder } from './files.ts'

/** Watches folders, not their subfolders, and reports each path in them that changes. */
export class FolderWatch {
  readonly #watchers = new Map<string, FSWatcher | HistoryProblem>()
  readonly #onChange: (path: string) => void
  #closed = false

  constructor(onChange: (path: string) => void) {
    this.#onChange = onChange
  }

  get problems(): HistoryProblem[] {
    return [...this.#watchers.values()].filter((watcher) => 'problem' in watcher)
  }

  /** A folder that is watched already is watched anew, since it may have been replaced. */
  add(folder: string): void {
    this.#watch(folder, folder, (name) => this.#onChange(name === null ? folder : join(folder, name)))
  }

  /** Reports `path` itself when it, or the nearest folder on the way to it, comes or goes. */
  addWayTo(path: string): void {
    let child = path
    while (!isFolder(dirname(child)) && dirname(child) !== child) child = dirname(child)
    const parent = dirname(child)
    this.#watch(`to ${path}`, parent, (name) => {
      // A watched folder that is moved or removed reports its own name.
      if (name === null || name === basename(child) || name === basename(parent)) this.#onChange(path)
    })
    // It was made between the look and the watch.
    if (child !== path && isFolder(child)) this.addWayTo(path)
  }

  remove(key: string): void {
    const watcher = this.#watchers.get(key)
    if (watcher && 'close' in watcher) watcher.close()
    this.#watchers.delete(key)
  }

  close(): void {
    this.#closed = true
    for (const key of this.#watchers.keys()) this.remove(key)
  }

  #watch(key: string, folder: string, onEvent: (name: string | null) => void): void {
    if (this.#closed) return
    const former = this.#watchers.get(key)
    this.#watchers.delete(key)
    try {
      const watcher = watch(folder, { persistent: false }, (_event, name) => onEvent(name))
      watcher.on('error', () => onEvent(null))
      this.#watchers.set(key, watcher)
    } catch (error) {
      const problem = `Its changes are seen late. ${messageOf(error)}`
      if (isFolder(folder)) this.#watchers.set(key, { path: folder, problem })
    }
    // Last, since closing a folder's only watch drops the changes that have yet to be reported.
    if (former && 'close' in former) former.close()
  }
}

/** Whatever deletes one file may be deleting its folder too, and is left to finish. */
const SETTLE_MS = 100

export interface Mending {
  soon(): void
  /** Resolves once a mend that is under way has ended. */
  stop(): Promise<void>
}

/** Runs `mend` shortly, and again whenever one of `paths` has come or gone. It must not reject. */
export function mendOnChange(paths: () => string[], mend: () => Promise<void>): Mending {
  const oneAtATime = pLimit(1)
  const timer = setTimeout(() => {
    for (const path of paths()) watch.addWayTo(path)
    void oneAtATime(mend)
  }, SETTLE_MS).unref()
  const watch = new FolderWatch(() => timer.refresh())
  return {
    soon: () => void timer.refresh(),
    stop() {
      watch.close()
      clearTimeout(timer)
      return oneAtATime(() => undefined)
    },
  }
}
