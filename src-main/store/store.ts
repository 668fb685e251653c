import Database from 'better-sqlite3'
import { EventEmitter } from 'node:events'
import { closeSync, openSync, statSync } from 'node:fs'
import { CallsignError, messageOf } from '../../src-shared/errors.ts'
import { identityOf } from '../system/files.ts'
import { backUp } from './backups.ts'
import { MIGRATIONS } from './migrations.ts'
import { forgetRecovery, isDamage, recover } from './recovery.ts'

type Value = string | number | null

export class Store extends EventEmitter<{ commit: [tables: ReadonlySet<string>] }> {
  /** What the user must be told, when the database was lost and had to be replaced. */
  readonly recovery: string | undefined
  /** The last core was killed, so it took no backup of its last changes. */
  readonly isAheadOfBackups: boolean
  readonly #db: Database.Database
  readonly #statements = new Map<string, Database.Statement<Value[]>>()
  /** As they were opened. SQLite goes on writing to a file that has been deleted, and says nothing. */
  readonly #files: { path: string; identity: string | undefined }[]
  #changed = new Set<string>()

  constructor(path: string, migrations: string[] = MIGRATIONS) {
    super()
    this.setMaxListeners(0)
    try {
      this.recovery = recover(path, migrations.length)
      // A clean close folds the log into the database.
      this.isAheadOfBackups = Boolean(statSync(`${path}-wal`, { throwIfNoEntry: false })?.size)
      this.#db = open(path, migrations)
      onWrite(this.#db, (table) => void this.#changed.add(table))
      this.#files = [path, `${path}-wal`].map((file) => ({ path: file, identity: identityOf(file) }))
    } catch (error) {
      throw new CallsignError('STORE_FAILED', `Cannot open ${path}: ${messageOf(error)}. It was left as it is.`)
    }
  }

  /** False once the core has stopped. The app and its clients outlive that by a moment. */
  get isOpen(): boolean {
    return this.#db.open
  }

  /** A file of the database that has been deleted, moved or replaced since it was opened. */
  get lostFile(): string | undefined {
    return this.#files.find(({ path, identity }) => identityOf(path) !== identity)?.path
  }

  all<Row>(sql: string, ...values: Value[]): Row[] {
    return this.#prepare(sql).all(...values) as Row[]
  }

  run(sql: string, ...values: Value[]): void {
    if (!this.#db.inTransaction) throw new Error('The store is written only inside transact().')
    this.#prepare(sql).run(...values)
  }

  /** Commits all of `work` or none of it, then announces the commit if it changed anything. Calls may nest. */
  transact<T>(work: () => T): T {
    this.#requireOpen()
    if (this.#db.inTransaction) return work()
    const changed = (this.#changed = new Set())
    let result: T
    try {
      const inPlace = (): T => {
        const outcome = work()
        if (changed.size > 0) this.#requireInPlace()
        return outcome
      }
      result = this.#db.transaction(inPlace).immediate()
    } catch (error) {
      if (!(error instanceof Database.SqliteError)) throw error
      const remedy = isDamage(error) ? ' Restart Callsign to open its latest backup.' : ''
      const message = `Could not save to ${this.#db.name}: ${error.message}. Nothing changed.${remedy}`
      throw new CallsignError('STORE_FAILED', message)
    }
    if (changed.size > 0) this.emit('commit', changed)
    return result
  }

  /** Gives `listener` the `column` of each row that is written in `table`, as it was and as it becomes, before any commit. */
  watch(table: string, column: string, listener: (value: Value) => void): void {
    const name = `watch_${table}_${column}`
    this.#db.function(name, (value: Value) => {
      listener(value)
    })
    for (const [verb, rows] of Object.entries({ INSERT: ['NEW'], UPDATE: ['OLD', 'NEW'], DELETE: ['OLD'] })) {
      const calls = rows.map((row) => `${name}(${row}.${column})`).join(', ')
      this.#db.exec(`CREATE TEMP TRIGGER ${name}_${verb} AFTER ${verb} ON main.${table} BEGIN SELECT ${calls}; END`)
    }
  }

  /** Until this is called, each later start gives `recovery` again. */
  noteRecoveryTold(): void {
    if (this.recovery !== undefined) forgetRecovery(this.#db.name)
  }

  backUp(): void {
    backUp(this.#db)
  }

  close(): void {
    this.#db.close()
  }

  #requireOpen(): void {
    if (!this.isOpen) throw new CallsignError('NOT_RUNNING', 'Callsign stopped.')
  }

  #requireInPlace(): void {
    const { lostFile } = this
    if (lostFile === undefined) return
    const message = `Could not save: ${lostFile} has been deleted, moved or replaced. Nothing changed. Stop Callsign and start it again; it backs up what it holds as it stops.`
    throw new CallsignError('STORE_FAILED', message)
  }

  #prepare(sql: string): Database.Statement<Value[]> {
    this.#requireOpen()
    const statement = this.#statements.get(sql) ?? this.#db.prepare<Value[]>(sql)
    this.#statements.set(sql, statement)
    return statement
  }
}

function open(path: string, migrations: string[]): Database.Database {
  // SQLite gives its -wal and -shm files the mode of this one. Closing any handle on a file drops the process's
  // locks on it, so this comes first.
  closeSync(openSync(path, 'a', 0o600))
  const db = new Database(path)
  try {
    const format = db.pragma('user_version', { simple: true }) as number
    // On macOS a plain sync leaves the data in the drive's cache. Other systems ignore this.
    db.pragma('fullfsync = ON')
    db.pragma('journal_mode = WAL')
    // Not remembered in the file, and this build's default for WAL is NORMAL.
    db.pragma('synchronous = FULL')
    db.pragma('foreign_keys = ON')
    if (format < migrations.length) migrate(db, migrations, format)
    return db
  } catch (error) {
    db.close()
    throw error
  }
}

/** SQLite itself names the table of each row that changes. Temporary triggers are this connection's, and are not saved. */
function onWrite(db: Database.Database, listener: (table: string) => void): void {
  db.function('on_write', listener)
  const tables = db.prepare<[], string>(
    "SELECT name FROM sqlite_schema WHERE type = 'table' AND name NOT GLOB 'sqlite_*'",
  )
  for (const table of tables.pluck().all()) {
    for (const verb of ['INSERT', 'UPDATE', 'DELETE']) {
      db.exec(
        `CREATE TEMP TRIGGER ${table}_${verb} AFTER ${verb} ON main.${table} BEGIN SELECT on_write('${table}'); END`,
      )
    }
  }
}

function migrate(db: Database.Database, migrations: string[], format: number): void {
  if (format > 0) backUp(db, format)
  db.transaction(() => {
    for (const migration of migrations.slice(format)) db.exec(migration)
    db.pragma(`user_version = ${migrations.length}`)
  })()
}
