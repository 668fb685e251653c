import { wordsIn } from '../../../src-shared/search-terms.ts'
import { asWords, PLACES, type TextIndex } from './text-index.ts'

/** A shorter beginning would match half of all words. */
const MIN_PREFIX_LENGTH = 3

/** Asking about one log takes as long as going through about this many matches. */
const MATCHES_TO_A_LOOKUP = 500

/** Which messages of each log match. The arrays are by the log's id. */
class Matches {
  readonly counts: Uint32Array
  /** The place of the first. */
  readonly firsts: Uint32Array
  readonly logCount: number
  readonly messageCount: number

  constructor(ids: number[], lastLog: number) {
    const counts = (this.counts = new Uint32Array(lastLog + 1))
    const firsts = (this.firsts = new Uint32Array(lastLog + 1))
    let logCount = 0
    for (let at = 0; at < ids.length; at++) {
      const id = ids[at] ?? 0
      const log = Math.floor(id / PLACES)
      const place = id - log * PLACES
      const count = counts[log] ?? 0
      if (count === 0) logCount++
      if (count === 0 || place < (firsts[log] ?? 0)) firsts[log] = place
      counts[log] = count + 1
    }
    this.logCount = logCount
    this.messageCount = ids.length
  }

  firstIn(log: number): number | undefined {
    return this.counts[log] ? log * PLACES + (this.firsts[log] ?? 0) : undefined
  }
}

/** In quotes, nothing is FTS5's own syntax. */
function phraseOf(text: string): string {
  return `"${asWords(text).replaceAll('"', '""')}"`
}

/** A word finds its longer forms, so that results come while it is being typed. A number finds only itself. */
function looseFormOf(term: string): string {
  const isWord = wordsIn(term).join('').length >= MIN_PREFIX_LENGTH && /\p{L}$/u.test(term)
  return phraseOf(term) + (isWord ? '*' : '')
}

function rangeOf(log: number): [bigint, bigint] {
  return [BigInt(log) * BigInt(PLACES), BigInt(log + 1) * BigInt(PLACES) - 1n]
}

/** In rising order of worth: all terms in one message, then all as whole words in a row. */
function closerQueriesOf(terms: string[]): string[] {
  const worded = terms.filter((term) => wordsIn(term).length > 0)
  const inOneMessage = worded.length > 1 ? [worded.map(looseFormOf).join(' ')] : []
  const isLoose = worded.length > 1 || worded.some((term) => looseFormOf(term).endsWith('*'))
  return isLoose ? [...inOneMessage, phraseOf(worded.join(' '))] : []
}

/** Gives the id of a log's first message that matches. */
type Finder = (log: number) => number | undefined

/** Where terms are in what was said, in all logs or in one. Its methods take the logs of one conversation. */
export class TextSearch {
  readonly #index: TextIndex
  readonly #onlyLog: number | undefined
  readonly #lastLog: number
  readonly #byTerm: { matches: Matches; rarity: number }[]
  readonly #rarestFirst: Matches[]
  readonly #closer: Finder[]

  constructor(index: TextIndex, terms: string[], onlyLog?: number) {
    this.#index = index
    this.#onlyLog = onlyLog
    this.#lastLog = index.all<{ id: number | null }>('SELECT max(id) AS id FROM logs')[0]?.id ?? 0
    const found = terms.map((term) => this.#matchesOf(term))
    this.#byTerm = found.map((matches) => ({ matches, rarity: Math.log(1 + this.#lastLog / matches.logCount) }))
    this.#rarestFirst = found.sort((one, other) => one.logCount - other.logCount)
    this.#closer = closerQueriesOf(terms).map((query) => this.#finderOf(query))
  }

  /** How much the presence of the term in this place counts, and 0 when it is absent. */
  weightOf(place: number, logs: number[]): number {
    const term = this.#byTerm[place]
    let count = 0
    for (const log of logs) count = Math.max(count, term?.matches.counts[log] ?? 0)
    return term && count > 0 ? term.rarity * (1 + Math.log10(count)) : 0
  }

  /** For terms that stand together. */
  bonusOf(logs: number[]): number {
    return logs.reduce((most, log) => Math.max(most, this.#bonusIn(log)), 0)
  }

  /** No less than `bonusOf`, and it takes no query. */
  mostBonusOf(logs: number[]): number {
    for (const log of logs) if (this.#hasAnyTerm(log)) return this.#closer.length
    return 0
  }

  /** The id of the message that best shows why it matched. */
  bestMessageOf(logs: number[]): number | undefined {
    const bonus = this.bonusOf(logs)
    const log = logs.find((one) => this.#hasAnyTerm(one) && this.#bonusIn(one) === bonus)
    if (log === undefined) return undefined
    const closest = this.#closer.findLast((find) => find(log) !== undefined)
    return closest ? closest(log) : this.#rarestFirst.find(({ counts }) => counts[log])?.firstIn(log)
  }

  #hasAnyTerm(log: number): boolean {
    for (const { counts } of this.#rarestFirst) if (counts[log]) return true
    return false
  }

  #bonusIn(log: number): number {
    let bonus = 0
    if (this.#hasAnyTerm(log)) for (const find of this.#closer) if (find(log) !== undefined) bonus++
    return bonus
  }

  /** It asks about one log at a time, until that has cost as much as asking about all of them would. */
  #finderOf(query: string): Finder {
    const sql = 'SELECT rowid AS id FROM words WHERE words MATCH ? AND rowid BETWEEN ? AND ? LIMIT 1'
    // FTS5 gathers all of a prefix's matches, however few are asked for.
    const lookups = query.includes('"*') ? 0 : (this.#rarestFirst[0]?.messageCount ?? 0) / MATCHES_TO_A_LOOKUP
    const asked = new Map<number, number | undefined>()
    let all: Matches | undefined
    return (log) => {
      if (asked.size + 1 > lookups) return (all ??= this.#words(query)).firstIn(log)
      if (!asked.has(log)) asked.set(log, this.#index.all<{ id: number }>(sql, query, ...rangeOf(log))[0]?.id)
      return asked.get(log)
    }
  }

  /** The index holds only words, so the punctuation in `C++`, `--force` or `=>` is looked for in the text itself. */
  #matchesOf(term: string): Matches {
    const letters = wordsIn(term).join('')
    if (letters === '') return this.#grouped('id', 'messages WHERE instr(text, ?)', term)
    if (!/^[\p{P}\p{S}]|[\p{P}\p{S}]$/u.test(term)) return this.#words(looseFormOf(term))
    const source = 'words JOIN messages m ON m.id = words.rowid WHERE words MATCH ? AND instr(lower(m.text), lower(?))'
    const exact = this.#grouped('words.rowid', source, looseFormOf(term), term)
    return exact.logCount > 0 || letters.length < MIN_PREFIX_LENGTH ? exact : this.#words(looseFormOf(term))
  }

  #words(query: string): Matches {
    return this.#grouped('rowid', 'words WHERE words MATCH ?', query)
  }

  #grouped(id: string, source: string, ...values: string[]): Matches {
    const range = this.#onlyLog === undefined ? [] : rangeOf(this.#onlyLog)
    const inRange = range.length > 0 ? `AND ${id} BETWEEN ? AND ?` : ''
    // One JSON array and a loop here take a third of the time of GROUP BY, which sorts, or of a row for each.
    const sql = `SELECT json_group_array(${id}) AS ids FROM ${source} ${inRange}`
    const [{ ids } = { ids: '[]' }] = this.#index.all<{ ids: string }>(sql, ...values, ...range)
    return new Matches(JSON.parse(ids) as number[], this.#lastLog)
  }
}
