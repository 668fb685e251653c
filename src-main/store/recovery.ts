import Database from 'better-sqlite3'
import { existsSync, mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs'
import { basename, dirname, join } from 'node:path'
import { messageOf, systemCodeOf } from '../../src-shared/errors.ts'
import { writePrivateFile } from '../system/files.ts'
import { backupsOf, fileTime } from './backups.ts'

/** Read-only, because closing a writable connection folds the log into the file. */
function inspect(path: string, newestFormat: number): { format: number; damage?: string } {
  if (!existsSync(path)) return { format: 0 }
  const db = new Database(path, { readonly: true })
  try {
    const format = db.pragma('user_version', { simple: true }) as number
    if (format > newestFormat) {
      throw new Error(`a newer Callsign wrote it in format ${format}, and this one reads up to ${newestFormat}`)
    }
    const verdict = db.pragma('integrity_check(1)', { simple: true }) as string
    return { format, damage: verdict === 'ok' ? undefined : verdict.split('\n').at(-1) }
  } catch (error) {
    // A full disk or a missing permission is no damage, and no reason to move anything.
    if (!isDamage(error)) throw error
    return { format: 0, damage: messageOf(error) }
  } finally {
    db.close()
  }
}

export function isDamage(error: unknown): boolean {
  return /^SQLITE_(CORRUPT|NOTADB)/.test(systemCodeOf(error) ?? '')
}

function newFolderBeside(path: string): string {
  const parent = join(dirname(path), 'damaged')
  let time = Date.now()
  while (existsSync(join(parent, fileTime(time)))) time++
  return join(parent, fileTime(time))
}

/** Saved before anything moves and kept until it has been told, or a kill would hide that changes were lost. */
const noticeOf = (path: string): string => `${path}.recovery`

export function forgetRecovery(path: string): void {
  rmSync(noticeOf(path), { force: true })
}

/**
 * Leaves a sound database at `path`, or none, and returns what the user must be told if that took a backup.
 * A database that is missing or empty beside its backups was lost too, perhaps halfway through this.
 */
export function recover(path: string, newestFormat: number): string | undefined {
  const untold = existsSync(noticeOf(path)) ? readFileSync(noticeOf(path), 'utf8') : undefined
  const { format, damage } = inspect(path, newestFormat)
  if (damage === undefined && format > 0) return untold
  const backups = backupsOf(path)
  if (damage === undefined && backups.length === 0) return untold

  const backup = backups.find((candidate) => {
    const found = inspect(candidate.path, newestFormat)
    return found.damage === undefined && found.format > 0
  })
  const files = [path, `${path}-wal`, `${path}-shm`].filter((file) => existsSync(file))
  const folder = newFolderBeside(path)
  const state = damage === undefined ? 'was missing or empty' : `was damaged (${damage})`
  const outcome = backup
    ? `The backup of ${new Date(backup.madeAt).toLocaleString('en-GB')} is open (${backup.path}), and later changes are missing.`
    : 'There is no sound backup, so Callsign has started empty.'
  const found = `Callsign's database ${state}${files.length > 0 ? ` and has been set aside in ${folder}` : ''}. ${outcome}`
  // Only the recovery that moved the database knew what was wrong with it.
  const notice = existsSync(path) ? found : (untold ?? found)

  // Written first, so that a full disk stops this before anything has moved.
  if (backup) writeFileSync(`${path}.new`, readFileSync(backup.path), { mode: 0o600, flush: true })
  writePrivateFile(noticeOf(path), notice)
  if (files.length > 0) mkdirSync(folder, { recursive: true, mode: 0o700 })
  for (const file of files) renameSync(file, join(folder, basename(file)))
  if (backup) renameSync(`${path}.new`, path)
  return notice
}
