import type Database from 'better-sqlite3'
import { mkdirSync, readdirSync, renameSync, rmSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { isMissing } from '../system/files.ts'

const NEWEST_KEPT = 3
/** Beside those, the last of each of this many earlier days, since a mistake is not always seen at once. */
const DAYS_KEPT = 3

const BACKUP_NAME = /^callsign-(\d{4}-\d\d-\d\dT\d\d)-(\d\d)-(\d\d\.\d{3}Z)(-format-\d+)?\.db$/

export interface Backup {
  path: string
  madeAt: number
  /** Made before a migration, and never rotated away. */
  isKept: boolean
}

/** A time that can be a file's name on any system. */
export function fileTime(time: number): string {
  return new Date(time).toISOString().replaceAll(':', '-')
}

function folderOf(database: string): string {
  return join(dirname(database), 'backups')
}

/** Newest first. */
export function backupsOf(database: string): Backup[] {
  let names: string[] = []
  try {
    names = readdirSync(folderOf(database))
  } catch (error) {
    if (!isMissing(error)) throw error
  }
  const backups = names.flatMap((name): Backup[] => {
    const [, hour, minute, second, format] = BACKUP_NAME.exec(name) ?? []
    const madeAt = Date.parse(`${hour}:${minute}:${second}`)
    return Number.isNaN(madeAt) ? [] : [{ path: join(folderOf(database), name), madeAt, isKept: format !== undefined }]
  })
  return backups.sort((one, other) => other.madeAt - one.madeAt)
}

/** `VACUUM INTO` reads every row, so a damaged database fails here and never pushes out a good backup. */
export function backUp(db: Database.Database, beforeMigrationFrom?: number): void {
  const folder = folderOf(db.name)
  // Later than the last even if the clock has gone back, since the newest is the one that a recovery opens.
  const time = fileTime(Math.max(Date.now(), (backupsOf(db.name)[0]?.madeAt ?? 0) + 1))
  const suffix = beforeMigrationFrom === undefined ? '' : `-format-${beforeMigrationFrom}`
  const unfinished = join(folder, 'unfinished')
  mkdirSync(folder, { recursive: true, mode: 0o700 })
  try {
    writeFileSync(unfinished, '', { mode: 0o600 })
    // The copy is synced as this connection syncs, and it may be one that only reads.
    db.pragma('fullfsync = ON')
    db.prepare('VACUUM INTO ?').run(unfinished)
    renameSync(unfinished, join(folder, `callsign-${time}${suffix}.db`))
  } finally {
    for (const leftover of [unfinished, `${unfinished}-journal`]) rmSync(leftover, { force: true })
  }
  for (const { path } of expired(backupsOf(db.name))) rmSync(path)
}

function expired(newestFirst: Backup[]): Backup[] {
  const dayOf = ({ madeAt }: Backup): string => new Date(madeAt).toISOString().slice(0, 10)
  const rotating = newestFirst.filter(({ isKept }) => !isKept)
  const days = new Set(rotating.slice(0, NEWEST_KEPT).map(dayOf))
  const mostDays = days.size + DAYS_KEPT
  return rotating.slice(NEWEST_KEPT).filter((backup) => {
    if (days.has(dayOf(backup)) || days.size === mostDays) return true
    days.add(dayOf(backup))
    return false
  })
}
