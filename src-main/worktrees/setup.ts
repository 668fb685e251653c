import { createHash } from 'node:crypto'
import { readFile } from 'node:fs/promises'
import { join } from 'node:path'
import { CallsignError } from '../../src-shared/errors.ts'
import { SETUP_FILE } from '../../src-shared/worktrees.ts'
import type { Store } from '../store/store.ts'
import { isFolder } from '../system/files.ts'
import { statIfThere } from '../system/paths.ts'
import type { WorktreeRecords } from './table.ts'

/** A person is shown the whole of it before they agree. */
const MAX_BYTES = 16 * 1024

export interface Setup {
  command: string
  /** The new worktree. */
  cwd: string
  /** The checkout that it was made from. */
  source: string
}

/** The set-up command that a checkout brings with it. */
export async function setupOf(checkout: string | undefined): Promise<string | undefined> {
  const path = join(checkout ?? '', SETUP_FILE)
  const stats = checkout === undefined ? undefined : await statIfThere(path)
  if (!stats?.isFile()) return undefined
  const text = stats.size > MAX_BYTES ? undefined : (await readFile(path, 'utf8')).replaceAll('\r\n', '\n').trim()
  // Control characters could hide a part of it from whoever is asked.
  if (text === undefined || /[^\P{Cc}\t\n]|[\u202a-\u202e\u2066-\u2069]/u.test(text)) {
    throw new CallsignError('INVALID_FILE', `${path} must be plain text of at most ${MAX_BYTES / 1024} KiB.`)
  }
  return text || undefined
}

/** Agreement is to one text in one repository, so a command that changes is asked about again. */
function keyOf(gitDir: string, command: string): string {
  return createHash('sha256').update(`${gitDir}\0${command}`).digest('hex')
}

export function isTrusted(store: Store, gitDir: string, command: string): boolean {
  return store.all('SELECT 1 FROM trusted_setups WHERE hash = ?', keyOf(gitDir, command)).length > 0
}

export function trust(store: Store, gitDir: string, command: string): void {
  store.transact(() => store.run('INSERT OR IGNORE INTO trusted_setups VALUES (?)', keyOf(gitDir, command)))
}

/** The command that the user gave for this worktree, or else the repository's, which runs only if they have agreed to it. */
export async function setupFor(
  { store, worktrees }: WorktreeRecords,
  path: string,
): Promise<{ setup?: Setup; setupSkipped?: string }> {
  const record = worktrees.at(path)
  if (!record) return {}
  const source = record.source !== undefined && isFolder(record.source) ? record.source : record.project
  const command = record.setup ?? (await setupOf(source))
  if (!command) return {}
  const mayRun = record.setup !== undefined || isTrusted(store, record.gitDir, command)
  return mayRun ? { setup: { command, cwd: path, source } } : { setupSkipped: command }
}
