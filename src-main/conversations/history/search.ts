import type Database from 'better-sqlite3'
import { foldName } from '../../../src-shared/names.ts'
import { excerptOf, termsOf } from '../../../src-shared/search-terms.ts'
import { whereIn, type Scope } from './listing.ts'
import { NameSearch } from './name-search.ts'
import type { TextIndex } from './text-index.ts'
import { TextSearch, type TextMatch } from './text-search.ts'
import type { SearchResult } from './thread-calls.ts'

const SNIPPET = { length: 140, lead: 24 }
/** A name says what a conversation is about, so it outweighs any amount of talk. */
const WORTH = { name: 1000, formerName: 100, wholeName: 10_000 }

interface Candidate {
  /** By term. */
  scores: number[]
  text?: TextMatch
  formerName?: string
}

/** Conversations that have every term, in their name, a former name or what was said. */
export class Search {
  readonly #index: TextIndex
  readonly #names: Database.Database
  readonly #nameSearch: NameSearch

  constructor(index: TextIndex, names: Database.Database) {
    this.#index = index
    this.#names = names
    this.#nameSearch = new NameSearch(names)
  }

  run(query: string, scope: Scope): SearchResult {
    const terms = termsOf(query)
    const candidates = this.#inText(terms)
    this.#addNames(terms, candidates)
    const complete = [...candidates].filter(([, { scores }]) => scores.every((score) => score > 0))

    const [where, ...values] = whereIn(scope)
    const rows = this.#names
      .prepare<unknown[], { place: number; handle: string; name: string; activeAt: number }>(
        `SELECT wanted.key AS place, handle, name_folded AS name, active_at AS activeAt
         FROM json_each(?) wanted CROSS JOIN conversations
         ON session_id = substr(value, instr(value, ' ') + 1) AND provider = substr(value, 1, instr(value, ' ') - 1)
         WHERE ${where}`,
      )
      .all(JSON.stringify(complete.map(([session]) => session)), ...values)
    const whole = foldName(query.trim())
    const ranked = rows.map((row) => {
      const { scores = [], text, formerName } = complete[row.place]?.[1] ?? {}
      const sum = scores.reduce((total, score) => total + score, 0) * (1 + (text?.bonus ?? 0))
      return { ...row, text, formerName, score: sum + (row.name === whole ? WORTH.wholeName * terms.length : 0) }
    })
    ranked.sort((one, other) => other.score - one.score || other.activeAt - one.activeAt)
    const hits = ranked
      .slice(scope.offset, scope.offset + scope.limit)
      .map(({ handle, formerName, text }) => ({ handle, formerName, snippet: text && this.#snippet(text, terms) }))
    return { hits, total: ranked.length }
  }

  #inText(terms: string[]): Map<string, Candidate> {
    const matches = new TextSearch(this.#index).find(terms)
    const logs = this.#index.all<{ id: number; session: string }>(
      "SELECT logs.id, provider || ' ' || session_id AS session FROM json_each(?) CROSS JOIN logs ON logs.id = value",
      JSON.stringify([...matches.keys()]),
    )
    const candidates = new Map<string, Candidate>()
    for (const { id, session } of logs) {
      const [text, other] = [matches.get(id), candidates.get(session)]
      if (!text) continue
      const scores = text.weights.map((weight, place) => Math.max(weight, other?.scores[place] ?? 0))
      candidates.set(session, { scores, text: other?.text && other.text.bonus >= text.bonus ? other.text : text })
    }
    return candidates
  }

  #addNames(terms: string[], candidates: Map<string, Candidate>): void {
    this.#nameSearch.find(terms).forEach((found, place) => {
      const counted = new Set<string>()
      for (const { session, formerName } of found) {
        if (counted.has(session)) continue
        counted.add(session)
        const candidate = candidates.get(session) ?? { scores: terms.map(() => 0) }
        const inText = candidate.scores[place] ?? 0
        // A former name is often the first prompt, which has been counted, and which the snippet shows.
        if (formerName !== null && inText > 0) continue
        candidate.scores[place] = inText + (formerName === null ? WORTH.name : WORTH.formerName)
        candidate.formerName ??= formerName ?? undefined
        candidates.set(session, candidate)
      }
    })
  }

  #snippet({ message }: TextMatch, terms: string[]): string {
    const [row] = this.#index.all<{ text: string }>('SELECT text FROM messages WHERE id = ?', message)
    return excerptOf((row?.text ?? '').replace(/[\p{Cc}\s]+/gu, ' '), terms, SNIPPET.length, SNIPPET.lead)
  }
}
