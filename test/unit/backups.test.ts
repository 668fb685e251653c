import Database from 'better-sqlite3'
import {
  copyFileSync,
  globSync,
  mkdtempSync,
  readFileSync,
  rmSync,
  statSync,
  truncateSync,
  writeFileSync,
} from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { afterEach, beforeEach, expect, test, vi } from 'vitest'
import { keepBackups } from '../../src-main/store/backup-schedule.ts'
import { backUp, backupsOf } from '../../src-main/store/backups.ts'
import { MIGRATIONS } from '../../src-main/store/migrations.ts'
import { Store } from '../../src-main/store/store.ts'

const [MINUTE, DAY] = [60_000, 24 * 60 * 60_000]

let folder: string
let path: string
let store: Store

beforeEach(() => {
  folder = mkdtempSync(join(tmpdir(), 'callsign-test-'))
  path = join(folder, 'callsign.db')
  store = new Store(path)
})

afterEach(() => {
  vi.useRealTimers()
  store.close()
  rmSync(folder, { recursive: true })
})

const note = (text: string) => store.transact(() => store.run('INSERT INTO answered_offers VALUES (?)', text))
const notes = () => store.all<{ offer: string }>('SELECT offer FROM answered_offers').map(({ offer }) => offer)
const setAside = (name = 'callsign.db') =>
  globSync(join(folder, 'damaged', '*', name)).map((file) => readFileSync(file))

function reopenAfter(harm: () => void) {
  store.close()
  harm()
  store = new Store(path)
}

function overwritePage(file: string, page: number) {
  writeFileSync(file, readFileSync(file).fill(0xa5, page * 4096, (page + 1) * 4096))
}

test('a change is backed up once, and an idle store never', () => {
  vi.useFakeTimers()
  const stop = keepBackups(store)
  vi.advanceTimersByTime(DAY)
  expect(backupsOf(path)).toEqual([])
  note('one')
  note('two')
  vi.advanceTimersByTime(DAY)
  expect(backupsOf(path)).toHaveLength(1)
  note('three')
  stop()
  expect(backupsOf(path).map((backup) => statSync(backup.path).mode & 0o777)).toEqual([0o600, 0o600])
})

test('the newest three are kept, the last of three earlier days, and the one from before a migration', () => {
  vi.useFakeTimers({ now: Date.UTC(2030, 0, 1) })
  store.close()
  store = new Store(path, [...MIGRATIONS, 'CREATE TABLE added (x)'])
  for (let day = 2; day <= 9; day++) {
    for (let minute = 1; minute <= 5; minute++) {
      vi.setSystemTime(Date.UTC(2030, 0, day) + minute * MINUTE)
      store.backUp()
    }
  }
  const backups = backupsOf(path)
  expect(backups.map(({ madeAt }) => new Date(madeAt).toISOString().slice(8, 16))).toEqual([
    '09T00:05',
    '09T00:04',
    '09T00:03',
    '08T00:05',
    '07T00:05',
    '06T00:05',
    '01T00:00',
  ])
  const beforeMigration = new Database(backups.at(-1)!.path, { readonly: true })
  expect(beforeMigration.pragma('user_version', { simple: true })).toBe(MIGRATIONS.length)
  beforeMigration.close()
})

test('a migration that cannot be backed up is not made', () => {
  store.close()
  writeFileSync(join(folder, 'backups'), '')
  expect(() => new Store(path, [...MIGRATIONS, 'CREATE TABLE added (x)'])).toThrow(/backups.*left as it is/)
  rmSync(join(folder, 'backups'))
  store = new Store(path)
  expect(store.all('PRAGMA user_version')).toEqual([{ user_version: MIGRATIONS.length }])
})

test.each(
  Object.entries({
    overwritten: () => writeFileSync(path, 'notes '.repeat(100)),
    'damaged in one page': () => overwritePage(path, 3),
    'cut short': () => truncateSync(path, 9000),
    emptied: () => truncateSync(path, 0),
  }),
)('a database that was %s is set aside as it is, and its backup is named and opened', (_, harm) => {
  note('kept')
  store.backUp()
  note('later')
  let damaged = Buffer.of()
  reopenAfter(() => {
    harm()
    damaged = readFileSync(path)
  })
  expect(notes()).toEqual(['kept'])
  expect(store.recovery).toContain(backupsOf(path)[0]!.path)
  expect(store.recovery).toContain(join(folder, 'damaged'))
  expect(setAside()).toEqual([damaged])

  const { recovery } = store
  reopenAfter(() => undefined)
  expect(store.recovery).toBe(recovery)
  store.noteRecoveryTold()
  reopenAfter(() => undefined)
  expect(store.recovery).toBeUndefined()
})

test("a damaged database's log goes aside with it, and is not played into the backup", () => {
  note('kept')
  store.backUp()
  reopenAfter(() => undefined)
  note('later')
  copyFileSync(`${path}-wal`, join(folder, 'log'))
  reopenAfter(() => {
    copyFileSync(join(folder, 'log'), `${path}-wal`)
    overwritePage(path, 1)
  })
  expect(notes()).toEqual(['kept'])
  expect(setAside('callsign.db-wal')).toEqual([readFileSync(join(folder, 'log'))])
})

test('a damaged backup is passed over, and a second loss overwrites nothing', () => {
  note('older')
  store.backUp()
  note('newer')
  store.backUp()
  const [newest, older] = backupsOf(path)
  overwritePage(newest!.path, 2)
  for (const text of ['first loss', 'second loss']) reopenAfter(() => writeFileSync(path, text.repeat(50)))
  expect(notes()).toEqual(['older'])
  expect(store.recovery).toContain(older!.path)
  expect(setAside().map(String).sort()).toEqual(['first loss'.repeat(50), 'second loss'.repeat(50)])
})

test('a missing database comes back from its backup, and with no backup a damaged one leaves an empty store', () => {
  note('kept')
  store.backUp()
  reopenAfter(() => rmSync(path))
  expect(notes()).toEqual(['kept'])

  reopenAfter(() => {
    rmSync(join(folder, 'backups'), { recursive: true })
    writeFileSync(path, 'notes '.repeat(100))
  })
  expect(notes()).toEqual([])
  expect(store.recovery).toContain('no sound backup')
})

test("commits and backups ask macOS to empty the drive's cache, on any connection", () => {
  expect(store.all('PRAGMA fullfsync')).toEqual([{ fullfsync: 1 }])
  // As the history thread's is. A backup is written with its connection's flags.
  const reader = new Database(path, { readonly: true })
  backUp(reader)
  expect(reader.pragma('fullfsync', { simple: true })).toBe(1)
  reader.close()
})
