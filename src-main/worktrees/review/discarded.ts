import { randomBytes } from 'node:crypto'
import { cp, mkdir, open, readFile, rm } from 'node:fs/promises'
import { join } from 'node:path'
import { z } from 'zod'
import { parseJson } from '../../../src-shared/json.ts'
import { namesIn, writePrivateFile } from '../../system/files.ts'
import { statIfThere } from '../../system/paths.ts'
import { git, LIMIT_MS } from '../git.ts'
import { AS_IS } from '../saved.ts'
import { SUBMODULE_MODE } from '../status.ts'
import { fileState, type FileState } from './file-state.ts'
import { quotedForGit } from './versions.ts'

/*
 * What a discard saves lies in the repository's git folder, in callsign-discarded/ID, where gc does not look:
 *   about.json   the checkout, and each path's state before and after
 *   files/       the files as they were on disk
 *   objects/     a pack of what was staged
 */

export const KEPT_DAYS = 30
const DAY_MS = 24 * 60 * 60 * 1000
const ID = /^(\d+)-[0-9a-f]{8}$/

const about = z.object({
  root: z.string(),
  before: z.array(fileState),
  /** Absent if the discard was cut off. */
  after: z.array(fileState).optional(),
})
type About = z.infer<typeof about>

/** One discard's folder. */
export class Discarded {
  readonly id: string
  readonly folder: string
  readonly #gitDir: string

  constructor(gitDir: string, id: string = `${Date.now()}-${randomBytes(4).toString('hex')}`) {
    this.id = id
    this.folder = join(gitDir, 'callsign-discarded', id)
    this.#gitDir = gitDir
  }

  fileAt(path: string): string {
    return join(this.folder, 'files', path)
  }

  async read(): Promise<About | undefined> {
    if (!ID.test(this.id)) return undefined
    return about.safeParse(parseJson(await readFile(join(this.folder, 'about.json'), 'utf8').catch(() => ''))).data
  }

  write(facts: About): void {
    writePrivateFile(join(this.folder, 'about.json'), JSON.stringify(facts))
  }

  async save(root: string, before: FileState[]): Promise<void> {
    await mkdir(join(this.folder, 'objects', 'pack'), { recursive: true })
    for (const { path } of before.filter(({ onDisk }) => onDisk !== null)) {
      await cp(join(root, path), this.fileAt(path), AS_IS)
      if ((await statIfThere(this.fileAt(path)))?.isFile()) await flush(this.fileAt(path))
    }
    await this.#pack(before, this.folder)
    this.write({ root, before })
  }

  /** Puts what was staged back among the repository's objects, from which gc may have taken it. */
  returnBlobs(before: FileState[]): Promise<void> {
    return this.#pack(before, this.#gitDir, {
      GIT_ALTERNATE_OBJECT_DIRECTORIES: quotedForGit(join(this.folder, 'objects')),
    })
  }

  delete(): Promise<void> {
    return rm(this.folder, { recursive: true, force: true })
  }

  async #pack(states: FileState[], into: string, env?: Record<string, string>): Promise<void> {
    const entries = states.flatMap(({ staged, isIntended }) => (isIntended ? [] : staged))
    const blobs = entries
      .filter((entry) => !entry.startsWith(SUBMODULE_MODE))
      .map((entry) => `${entry.split(' ')[1]}\n`)
    if (blobs.length === 0) return
    const args = ['pack-objects', '--quiet', join(into, 'objects', 'pack', 'pack')]
    await git(this.#gitDir, args, { input: blobs.join(''), env, limitMs: LIMIT_MS.work })
  }
}

/** Windows flushes only what is open for writing, which a read-only file cannot be. */
async function flush(path: string): Promise<void> {
  await using file = await open(path, 'r+').catch(() => undefined)
  await file?.sync()
}

export async function deleteExpired(gitDir: string): Promise<void> {
  for (const id of await namesIn(new Discarded(gitDir, '').folder)) {
    if (Number(ID.exec(id)?.[1]) < Date.now() - KEPT_DAYS * DAY_MS) await new Discarded(gitDir, id).delete()
  }
}
