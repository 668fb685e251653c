import Database from 'better-sqlite3'
import { CallsignError, systemCodeOf } from '../../src-shared/errors.ts'

/**
 * Holds the data folder until the returned function is called or the process ends, however it ends.
 * Node has no file lock of its own; SQLite's is the operating system's, on all three platforms.
 */
export function lockHome(path: string): () => void {
  const db = new Database(path, { timeout: 0 })
  try {
    db.pragma('journal_mode = MEMORY')
    db.exec('BEGIN EXCLUSIVE')
  } catch (error) {
    db.close()
    if (systemCodeOf(error) !== 'SQLITE_BUSY') throw error
    throw new CallsignError('ALREADY_RUNNING', `Another Callsign core holds ${path}. End it with \`callsign stop\`.`)
  }
  return () => db.close()
}
