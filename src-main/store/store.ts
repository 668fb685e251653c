import Database from 'better-sqlite3'
import { EventEmitter } from 'node:events'
import { closeSync, openSync } from 'node:fs'
import { CallsignError, messageOf } from '../../src-shared/errors.ts'
import { MIGRATIONS } from './migrations.ts'

type Value = string | number | null

export class Store extends EventEmitter<{ commit: [] }> {
  readonly #db: Database.Database
  readonly #statements = new Map<string, Database.Statement<Value[]>>()
  #changed = false

  constructor(path: string, migrations: string[] = MIGRATIONS) {
    super()
    this.setMaxListeners(0)
    this.#db = open(path, migrations)
  }

  all<Row>(sql: string, ...values: Value[]): Row[] {
    return this.#prepare(sql).all(...values) as Row[]
  }

  run(sql: string, ...values: Value[]): void {
    if (!this.#db.inTransaction) throw new Error('The store is written only inside transact().')
    if (this.#prepare(sql).run(...values).changes > 0) this.#changed = true
  }

  /** Commits all of `work` or none of it, then announces the commit if it changed anything. Calls may nest. */
  transact<T>(work: () => T): T {
    if (this.#db.inTransaction) return work()
    this.#changed = false
    let result: T
    try {
      result = this.#db.transaction(work).immediate()
    } catch (error) {
      if (!(error instanceof Database.SqliteError)) throw error
      throw new CallsignError('STORE_FAILED', `Could not save to ${this.#db.name}: ${error.message}. Nothing changed.`)
    }
    if (this.#changed) this.emit('commit')
    return result
  }

  close(): void {
    this.#db.close()
  }

  #prepare(sql: string): Database.Statement<Value[]> {
    const statement = this.#statements.get(sql) ?? this.#db.prepare<Value[]>(sql)
    this.#statements.set(sql, statement)
    return statement
  }
}

function open(path: string, migrations: string[]): Database.Database {
  let db: Database.Database | undefined
  try {
    // SQLite gives its -wal and -shm files the mode of this one.
    closeSync(openSync(path, 'a', 0o600))
    db = new Database(path)
    const format = db.pragma('user_version', { simple: true }) as number
    if (format > migrations.length) {
      throw new Error(`a newer Callsign wrote it in format ${format}, and this one reads up to ${migrations.length}`)
    }
    db.pragma('journal_mode = WAL')
    // Not remembered in the file, and this build's default for WAL is NORMAL.
    db.pragma('synchronous = FULL')
    db.pragma('foreign_keys = ON')
    if (format < migrations.length) migrate(db, migrations, format)
    return db
  } catch (error) {
    db?.close()
    throw new CallsignError('STORE_FAILED', `Cannot open ${path}: ${messageOf(error)}. It was left as it is.`)
  }
}

function migrate(db: Database.Database, migrations: string[], format: number): void {
  db.transaction(() => {
    for (const migration of migrations.slice(format)) db.exec(migration)
    db.pragma(`user_version = ${migrations.length}`)
  })()
}
