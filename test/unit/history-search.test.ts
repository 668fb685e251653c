import Database from 'better-sqlite3'
import * as fc from 'fast-check'
import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { NameAuthority } from '../../src-main/conversations/authority.ts'
import { selectConversations } from '../../src-main/conversations/conversations.ts'
import { Catalogue } from '../../src-main/conversations/history/catalogue.ts'
import { onSessionsChanged } from '../../src-main/conversations/history/changed-sessions.ts'
import type { Filter } from '../../src-main/conversations/history/listing.ts'
import { saveLogUpdate } from '../../src-main/conversations/history/log-updates.ts'
import { Search } from '../../src-main/conversations/history/search.ts'
import { TextIndex } from '../../src-main/conversations/history/text-index.ts'
import { Store } from '../../src-main/store/store.ts'

const word = fc.constantFrom('cat', 'cats', 'bobcat', 'dog', 'do', 'emu')
const sentence = fc.array(word, { minLength: 1, maxLength: 3 }).map((words) => words.join(' '))
/** Two agents use the same ids, and a conversation can have two logs. */
const address = fc.record({ agent: fc.constantFrom('claude', 'codex'), session: fc.nat(7), copy: fc.nat(1) })
const change = fc.oneof(
  {
    weight: 4,
    arbitrary: fc.record({ address, said: fc.array(sentence, { minLength: 1, maxLength: 4 }), at: fc.nat(3) }),
  },
  fc.record({ address, name: sentence }),
  fc.record({ address, isDeleted: fc.constant(true) }),
)
const round = fc.record({
  changes: fc.array(change, { maxLength: 16, size: 'max' }),
  terms: fc.uniqueArray(word, { minLength: 1, maxLength: 2 }),
  filter: fc.record({ agent: fc.constant('codex'), since: fc.nat(3) }, { requiredKeys: [] }),
  limit: fc.integer({ min: 1, max: 4 }),
})
type ValueOf<Arbitrary> = Arbitrary extends fc.Arbitrary<infer Value> ? Value : never

/** Both databases, and beside them what was said as plain data. */
class World {
  readonly store: Store
  readonly #names: NameAuthority
  readonly #index: TextIndex
  readonly #reader: Database.Database
  readonly #catalogue: Catalogue
  readonly #logs = new Map<string, string[]>()

  constructor(folder: string) {
    this.store = new Store(join(folder, 'callsign.db'))
    this.#names = new NameAuthority(this.store)
    this.#index = new TextIndex(join(folder, 'history.db'))
    this.#reader = new Database(join(folder, 'callsign.db'), { readonly: true })
    this.#catalogue = new Catalogue(this.#index, this.#reader)
    onSessionsChanged(this.store, (sessionIds) => this.#catalogue.noteChanged(sessionIds))
  }

  apply({ address: { agent, session, copy }, ...what }: ValueOf<typeof change>) {
    const [sessionId, key] = [`s${session}`, `${agent} s${session} ${copy}`]
    const update = { store: agent, key, sessionId }
    const data = { store: this.store, names: this.#names }
    if ('name' in what) {
      const record = this.#names.findSession(agent, sessionId)
      if (record) this.#names.offer(record.handle, { text: what.name, source: 'user' })
    } else if ('said' in what) {
      this.#logs.set(key, what.said)
      const messages = what.said.map((text) => ({ by: 'user' as const, text }))
      const entry = { key, sessionId, version: '', changedAt: 0, size: 0, archived: false }
      this.#index.save(agent, agent, entry, { progress: { count: messages.length, bytes: 0 }, messages })
      const found = { stamp: '', directory: '/shop', firstPrompt: what.said[0], activeAt: what.at, archived: false }
      saveLogUpdate(data, { agent, config: {} }, { ...update, found })
    } else {
      this.#logs.delete(key)
      this.#index.forget(agent, key)
      saveLogUpdate(data, { agent, config: {} }, update)
    }
  }

  search(terms: string[], filter: Filter, offset: number, limit: number) {
    return new Search(this.#index, this.#reader, this.#catalogue, terms.join(' ')).page({ ...filter, offset, limit })
  }

  /** Scores every conversation in full, and sorts them all. */
  searchPlainly(terms: string[], { agent, since = 0 }: Filter) {
    const has = (term: string) => (text: string) => ` ${text} `.includes(term.length < 3 ? ` ${term} ` : ` ${term}`)
    const closer = [
      terms.length > 1 && ((text: string) => terms.every((term) => has(term)(text))),
      terms.join(' ').length > 2 && ((text: string) => ` ${text} `.includes(` ${terms.join(' ')} `)),
    ].filter((isCloser) => isCloser !== false)
    const lastLog = this.#index.all<{ id: number }>('SELECT max(id) AS id FROM logs')[0]!.id
    const scored = selectConversations(this.store, 'listed ORDER BY rowid').map((record) => {
      const [{ handle, activeAt = 0 }, name] = [record, record.name.text.toLowerCase()]
      const logs = [0, 1].map((copy) => this.#logs.get(`${record.agent} ${record.sessionId} ${copy}`) ?? [])
      const sql = 'SELECT name FROM former_names WHERE handle = ? AND name != ? ORDER BY rowid'
      const formerNames = this.store.all<{ name: string }>(sql, handle, record.name.text).map((row) => row.name)
      let formerName: string | undefined
      const worths = terms.map((term) => {
        const count = Math.max(...logs.map((said) => said.filter(has(term)).length))
        const rarity = Math.log(1 + lastLog / [...this.#logs.values()].filter((said) => said.some(has(term))).length)
        const inText = count && rarity * (1 + Math.log10(count))
        if (name.includes(term)) return inText + 1000
        const former = inText ? undefined : formerNames.find((one) => one.toLowerCase().includes(term))
        formerName ??= former
        return former ? 100 : inText
      })
      const bonus = Math.max(...logs.map((said) => closer.filter((isCloser) => said.some(isCloser)).length))
      const forWholeName = name === terms.join(' ') ? 10_000 * terms.length : 0
      const score = worths.reduce((sum, worth) => sum + worth) * (1 + bonus) + forWholeName
      const showing = logs.flat().find((text) => terms.some((term) => has(term)(text)))
      const isFound = worths.every(Boolean) && activeAt >= since && (agent ?? record.agent) === record.agent
      return { isFound, score, activeAt, hit: { handle, formerName, snippet: showing && expect.any(String) } }
    })
    const found = scored.filter(({ isFound }) => isFound)
    return found.sort((one, other) => other.score - one.score || other.activeAt - one.activeAt).map(({ hit }) => hit)
  }

  [Symbol.dispose]() {
    for (const database of [this.#index, this.#reader, this.store]) database.close()
  }
}

test('pages of a search are those of a plain ranking of everything, while conversations come, change and go', async () => {
  const root = mkdtempSync(join(tmpdir(), 'callsign-search-'))
  onTestFinished(() => rmSync(root, { recursive: true }))
  const check = (rounds: ValueOf<typeof round>[], hasLongLog: boolean) => {
    using world = new World(mkdtempSync(join(root, 'run-')))
    // With this many matches, a search asks about single logs.
    const said = Array.from({ length: hasLongLog ? 2000 : 1 }, () => 'cats dog')
    world.store.transact(() => world.apply({ address: { agent: 'claude', session: 8, copy: 0 }, said, at: 0 }))
    for (const { changes, terms, filter, limit } of rounds) {
      world.store.transact(() => changes.forEach((one) => world.apply(one)))
      const expected = world.searchPlainly(terms, filter)
      for (let offset = 0; offset <= expected.length; offset += limit) {
        const hits = expected.slice(offset, offset + limit)
        expect(world.search(terms, filter, offset, limit)).toEqual({ hits, total: expected.length })
      }
    }
  }
  // Each run makes two databases, so shrinking would take minutes.
  await fc.assert(fc.property(fc.array(round, { minLength: 6 }), fc.boolean(), check), {
    numRuns: 10,
    endOnFailure: true,
  })
})
