import type Database from 'better-sqlite3'
import { foldName } from '../../../src-shared/names.ts'
import { excerptOf, termsOf } from '../../../src-shared/search-terms.ts'
import type { Catalogue, Listed } from './catalogue.ts'
import { whereIn, type Filter, type Scope } from './listing.ts'
import { NameSearch } from './name-search.ts'
import type { TextIndex } from './text-index.ts'
import { TextSearch } from './text-search.ts'
import type { Hit, SearchResult } from './thread-calls.ts'

const SNIPPET = { length: 140, lead: 24 }
/** A name says what a conversation is about, so it outweighs any amount of talk. */
const WORTH = { name: 1000, formerName: 100, wholeName: 10_000 }

interface Match {
  conversation: Listed
  /** Of all its terms. */
  worth: number
  score: number
}

/** The order is total, so that pages neither repeat nor skip a conversation. */
function bestFirst({ score, conversation: one }: Match, { score: otherScore, conversation: other }: Match): number {
  return otherScore - score || other.activeAt - one.activeAt || one.rowid - other.rowid
}

/** Sorts only those that may be among the best. */
function bestOf(matches: Match[], count: number): Match[] {
  let best: Match[] = []
  let last: Match | undefined
  for (const match of matches) {
    if (last && bestFirst(match, last) > 0) continue
    if (best.push(match) < count * 4) continue
    best = best.sort(bestFirst).slice(0, count)
    last = best.at(-1)
  }
  return best.sort(bestFirst).slice(0, count)
}

/** One search, for the conversations that have every term in their name, a former name or what was said. */
export class Search {
  readonly #index: TextIndex
  readonly #names: Database.Database
  readonly #listed: Listed[]
  readonly #terms: string[]
  readonly #wholeName: string
  readonly #inText: TextSearch
  /** By term. */
  readonly #inNames: NameSearch[]

  constructor(index: TextIndex, names: Database.Database, catalogue: Catalogue, query: string) {
    this.#index = index
    this.#names = names
    this.#listed = catalogue.all()
    this.#terms = termsOf(query)
    this.#wholeName = foldName(query.trim())
    this.#inText = new TextSearch(index, this.#terms)
    this.#inNames = this.#terms.map((term) => new NameSearch(names, this.#listed, term))
  }

  page(scope: Scope): SearchResult {
    const matches = this.#within(scope, this.#matches())
    const page = this.#best(matches, scope.offset + scope.limit).slice(scope.offset)
    return { hits: page.map(({ conversation }) => this.#hitOf(conversation)), total: matches.length }
  }

  #matches(): Match[] {
    const matches: Match[] = []
    for (const conversation of this.#listed) {
      const worth = this.#worthOf(conversation)
      if (worth > 0) matches.push({ conversation, worth, score: 0 })
    }
    return matches
  }

  /** Nothing, unless it has every term. */
  #worthOf(conversation: Listed): number {
    let sum = 0
    let place = 0
    for (const inNames of this.#inNames) {
      const inText = this.#inText.weightOf(place++, conversation.logs)
      if (inNames.isInName(conversation)) sum += inText + WORTH.name
      // A former name is often the first prompt, which has been counted, and which the snippet shows.
      else if (inText > 0) sum += inText
      else if (inNames.isInFormerName(conversation)) sum += WORTH.formerName
      else return 0
    }
    return sum
  }

  #within(filter: Filter, matches: Match[]): Match[] {
    const [where, ...values] = whereIn(filter)
    if (where === whereIn({})[0]) return matches
    const sql = `SELECT value FROM json_each(?) CROSS JOIN conversations ON conversations.rowid = value WHERE ${where}`
    const rowids = JSON.stringify(matches.map(({ conversation }) => conversation.rowid))
    const statement = this.#names.prepare<unknown[], number>(sql).pluck()
    const kept = new Set(statement.all(rowids, ...values))
    return matches.filter(({ conversation }) => kept.has(conversation.rowid))
  }

  #best(matches: Match[], count: number): Match[] {
    const text = this.#inText
    // If those that could do best have all the bonus that they could, no other's matters.
    const hoped = this.#rank(matches, count, (logs) => text.mostBonusOf(logs))
    const isAsHoped = hoped.every(({ conversation: { logs } }) => text.bonusOf(logs) === text.mostBonusOf(logs))
    return isAsHoped ? hoped : this.#rank(matches, count, (logs) => text.bonusOf(logs))
  }

  #rank(matches: Match[], count: number, bonusOf: (logs: number[]) => number): Match[] {
    const forWholeName = WORTH.wholeName * this.#terms.length
    for (const match of matches) {
      const { logs, foldedName } = match.conversation
      match.score = match.worth * (1 + bonusOf(logs)) + (foldedName === this.#wholeName ? forWholeName : 0)
    }
    return bestOf(matches, count)
  }

  #hitOf(conversation: Listed): Hit {
    const { handle, logs } = conversation
    const formerly = this.#inNames.find(
      (inNames, place) => !inNames.isInName(conversation) && this.#inText.weightOf(place, logs) === 0,
    )
    const message = this.#inText.bestMessageOf(logs)
    return {
      handle,
      formerName: formerly?.formerNameOf(conversation),
      snippet: message === undefined ? undefined : this.#snippet(message),
    }
  }

  #snippet(message: number): string {
    const [row] = this.#index.all<{ text: string }>('SELECT text FROM messages WHERE id = ?', message)
    return excerptOf((row?.text ?? '').replace(/[\p{Cc}\s]+/gu, ' '), this.#terms, SNIPPET.length, SNIPPET.lead)
  }
}
