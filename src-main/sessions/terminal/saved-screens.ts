import { readFileSync } from 'node:fs'
import { mkdir, rename, rm, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { z } from 'zod'
import { parseJson } from '../../../src-shared/json.ts'
import { MAX_SIZE } from '../../../src-shared/limits.ts'
import { namesIn } from '../../system/files.ts'

const savedScreen = z.object({
  cols: z.int().min(2).max(MAX_SIZE.cols),
  rows: z.int().min(1).max(MAX_SIZE.rows),
  /** Lines with their colours, and no modes. An agent draws its own again, and has a picture only while it sleeps. */
  text: z.string(),
})
export type SavedScreen = z.infer<typeof savedScreen>

/** A file for each pane. They change too often, and matter too little, to go through the database and its backups. */
export class SavedScreens {
  readonly #folder: string

  constructor(folder: string) {
    this.#folder = folder
  }

  /** Undefined when there is none, or it is damaged. */
  load(paneId: string): SavedScreen | undefined {
    try {
      return savedScreen.safeParse(parseJson(readFileSync(this.#pathOf(paneId), 'utf8'))).data
    } catch {
      return undefined
    }
  }

  /** One at a time for each pane. */
  async save(paneId: string, screen: SavedScreen): Promise<void> {
    const path = this.#pathOf(paneId)
    await mkdir(this.#folder, { recursive: true, mode: 0o700 })
    await writeFile(`${path}.new`, JSON.stringify(screen), { mode: 0o600, flush: true })
    await rename(`${path}.new`, path)
  }

  async keepOnly(paneIds: () => string[]): Promise<void> {
    const names = await namesIn(this.#folder)
    const kept = new Set(paneIds())
    const stale = names.filter((name) => !kept.has(name.replace(/\..*/, '')))
    await Promise.all(stale.map((name) => rm(join(this.#folder, name), { force: true })))
  }

  #pathOf(paneId: string): string {
    return join(this.#folder, `${paneId}.json`)
  }
}
