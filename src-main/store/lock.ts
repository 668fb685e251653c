import Database from 'better-sqlite3'
import { truncateSync } from 'node:fs'
import { CallsignError, messageOf, systemCodeOf } from '../../src-shared/errors.ts'
import { identityOf } from '../system/files.ts'
import { isDamage } from './recovery.ts'

/**
 * Holds the data folder until it is released or the process ends, however it ends.
 * Node has no file lock of its own; SQLite's is the operating system's, on all three platforms.
 */
export class HomeLock {
  readonly #path: string
  #held: { db: Database.Database; file: string | undefined } | undefined

  constructor(path: string) {
    this.#path = path
    this.hold()
  }

  /** A lock is on a file and not on its name, so one that was deleted or replaced has to be taken again. */
  hold(): void {
    const path = this.#path
    if (this.#held && this.#held.file === identityOf(path)) return
    this.release()
    try {
      this.#held = { db: lockEvenIfDamaged(path), file: identityOf(path) }
    } catch (error) {
      if (systemCodeOf(error) !== 'SQLITE_BUSY')
        throw new CallsignError('STORE_FAILED', `Cannot lock ${path}: ${messageOf(error)}.`)
      throw new CallsignError('ALREADY_RUNNING', `Another Callsign core holds ${path}.`)
    }
  }

  release(): void {
    this.#held?.db.close()
    this.#held = undefined
  }
}

function lockEvenIfDamaged(path: string): Database.Database {
  try {
    return lock(path)
  } catch (error) {
    if (!isDamage(error)) throw error
    // Its content means nothing. It is emptied and not replaced, so that cores that start together lock the same file.
    truncateSync(path)
    return lock(path)
  }
}

function lock(path: string): Database.Database {
  const db = new Database(path, { timeout: 0 })
  try {
    db.pragma('journal_mode = MEMORY')
    return db.exec('BEGIN EXCLUSIVE')
  } catch (error) {
    db.close()
    throw error
  }
}
