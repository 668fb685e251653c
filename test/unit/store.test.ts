import Database from 'better-sqlite3'
import { mkdtempSync, readFileSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { afterEach, beforeEach, describe, expect, test, vi } from 'vitest'
import { NameAuthority } from '../../src-main/conversations/authority.ts'
import { MIGRATIONS } from '../../src-main/store/migrations.ts'
import { Store } from '../../src-main/store/store.ts'

let folder: string
let path: string
let store: Store
let names: NameAuthority

beforeEach(() => {
  folder = mkdtempSync(join(tmpdir(), 'callsign-test-'))
  path = join(folder, 'callsign.db')
  store = new Store(path)
  names = new NameAuthority(store)
})

afterEach(() => {
  vi.useRealTimers()
  store.close()
  rmSync(folder, { recursive: true })
})

const pending = () => store.transact(() => names.createPending('claude', '/work/shop')).handle
const rename = (handle: string, text: string) => store.transact(() => names.offer(handle, { text, source: 'user' }))
const saved = { sessionId: 'a:b/c', directory: '/work/shop', firstPrompt: 'fix the login' }

describe('the store', () => {
  test('commits durably', () => {
    expect(store.all('PRAGMA journal_mode')).toEqual([{ journal_mode: 'wal' }])
    expect(store.all('PRAGMA synchronous')).toEqual([{ synchronous: 2 }])
  })

  test('a failed transaction saves and announces nothing', () => {
    const handle = pending()
    const announced = vi.fn()
    store.on('commit', announced)
    const failing = () => {
      rename(handle, 'Lost')
      store.run("INSERT INTO merged_handles VALUES ('x', 'no such conversation')")
    }
    expect(() => store.transact(failing)).toThrow(/FOREIGN KEY.*Nothing changed/)
    expect(names.get(handle).name.text).toBe('shop')
    expect(announced).not.toHaveBeenCalled()
  })

  test('a commit names each table that changed, however the SQL was written, and none that was only read', () => {
    const handle = pending()
    store.transact(() => store.run("INSERT INTO title_marks VALUES (?, 'Login', 0, 'person')", handle))
    const announced = vi.fn()
    store.on('commit', announced)
    store.transact(() => store.run('WITH read AS (SELECT 1 FROM milestones) delete from conversations'))
    expect(announced.mock.calls).toEqual([[new Set(['conversations', 'title_marks'])]])
  })

  test('a repeated rename or observation writes nothing', () => {
    const { handle } = store.transact(() => names.observe('claude', saved, '/'))
    rename(handle, 'Login')
    const log = readFileSync(`${path}-wal`)
    rename(handle, 'Login')
    store.transact(() => names.observe('claude', saved, '/'))
    expect(readFileSync(`${path}-wal`).equals(log)).toBe(true)
  })

  test('a migration keeps what was saved, and a failing one changes nothing', () => {
    const handle = pending()
    store.close()
    const added = 'ALTER TABLE conversations ADD COLUMN note TEXT'
    expect(() => new Store(path, [...MIGRATIONS, added, 'NOT SQL'])).toThrow('It was left as it is')
    store = new Store(path, [...MIGRATIONS, added])
    expect(store.all('SELECT handle, note FROM conversations')).toEqual([{ handle, note: null }])
    expect(store.all('PRAGMA user_version')).toEqual([{ user_version: MIGRATIONS.length + 1 }])
  })

  test('a newer format is refused untouched', () => {
    store.close()
    const newer = new Database(path)
    newer.pragma('user_version = 999')
    newer.close()
    const before = readFileSync(path)
    expect(() => new Store(path)).toThrow('a newer Callsign wrote it in format 999')
    expect(readFileSync(path).equals(before)).toBe(true)
  })
})

describe('binding', () => {
  const bind = (handle: string) => store.transact(() => names.bind(handle, saved))

  test('a name given while pending stays, at its revision', () => {
    const handle = pending()
    const { name } = rename(handle, 'Login')
    expect(bind(handle)).toMatchObject({ sessionId: 'a:b/c', directory: '/work/shop', name })
    expect(names.findSession('claude', 'a:b/c')?.handle).toBe(handle)
    expect(names.findSession('codex', 'a:b/c')).toBeUndefined()
  })

  test('and so it does when history has met the conversation first', () => {
    const handle = pending()
    const { name } = rename(handle, 'Login')
    store.transact(() => names.observe('claude', saved, '/'))
    expect(bind(handle).name).toEqual(name)
  })

  test('an unusable first prompt leaves the folder as the name', () => {
    const bound = store.transact(() => names.bind(pending(), { ...saved, directory: '/work/api', firstPrompt: '\x07' }))
    expect(bound.name).toMatchObject({ text: 'api', source: 'directory' })
  })

  test.each([
    { renames: [], winner: 'fix the login' },
    { renames: ['pending'], winner: 'pending' },
    { renames: ['known'], winner: 'known' },
    { renames: ['known', 'pending'], winner: 'pending' },
    { renames: ['pending', 'known'], winner: 'known' },
  ])('after renames of $renames, both handles give "$winner"', ({ renames, winner }) => {
    vi.useFakeTimers()
    const known = store.transact(() => names.observe('claude', saved, '/')).handle
    const fresh = pending()
    for (const which of renames) {
      vi.advanceTimersByTime(1000)
      rename(which === 'known' ? known : fresh, which)
    }
    const seen = [known, fresh].map((handle) => names.get(handle).name).filter(({ text }) => text !== winner)
    const bound = bind(fresh)
    store.transact(() => names.discardIfPending(fresh))

    expect(bound.name.text).toBe(winner)
    expect([names.get(fresh), names.get(known)]).toEqual([bound, bound])
    expect(bound.name.revision).toBeGreaterThan(Math.max(...seen.map(({ revision }) => revision)))
  })
})
