import { wordsIn } from '../../../src-shared/search-terms.ts'
import { asWords, PLACES, type TextIndex } from './text-index.ts'

/** A shorter beginning would match half of all words. */
const MIN_PREFIX_LENGTH = 3

/** By log: how many of its messages match, and the id of the first. */
type Matches = Map<number, { count: number; first: number }>

export interface TextMatch {
  /** For each term: how much its presence here counts, and 0 when it is absent. */
  weights: number[]
  /** For terms that stand together. */
  bonus: number
  /** The id of the message that best shows why it matched. */
  message: number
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

/** Finds terms in what was said, in all logs or in one. */
export class TextSearch {
  readonly #index: TextIndex
  readonly #range: [bigint, bigint]

  constructor(index: TextIndex, logId?: number) {
    this.#index = index
    const places = BigInt(PLACES)
    this.#range = logId === undefined ? [0n, 2n ** 62n] : [BigInt(logId) * places, BigInt(logId + 1) * places - 1n]
  }

  /** By log, for those that have any of the terms. */
  find(terms: string[]): Map<number, TextMatch> {
    const logCount = this.#index.all<{ id: number | null }>('SELECT max(id) AS id FROM logs')[0]?.id ?? 0
    const found = new Map<number, TextMatch>()
    const byTerm = terms.map((term, place) => ({ place, matches: this.#matchesOf(term) }))
    for (const { place, matches } of byTerm.sort((one, other) => one.matches.size - other.matches.size)) {
      const rarity = Math.log(1 + logCount / matches.size)
      for (const [log, { count, first }] of matches) {
        const match = found.get(log) ?? { weights: terms.map(() => 0), bonus: 0, message: first }
        match.weights[place] = rarity * (1 + Math.log10(count))
        found.set(log, match)
      }
    }

    // In rising order of worth: all terms in one message, then all as whole words in a row.
    const worded = terms.filter((term) => wordsIn(term).length > 0)
    const closer = worded.length > 1 ? [worded.map(looseFormOf).join(' ')] : []
    if (worded.length > 1 || worded.some((term) => looseFormOf(term).endsWith('*')))
      closer.push(phraseOf(worded.join(' ')))
    for (const query of closer) {
      for (const [log, { first }] of this.#words(query)) {
        const match = found.get(log)
        if (match) Object.assign(match, { bonus: match.bonus + 1, message: first })
      }
    }
    return found
  }

  /** The index holds only words, so the punctuation in `C++`, `--force` or `=>` is looked for in the text itself. */
  #matchesOf(term: string): Matches {
    const letters = wordsIn(term).join('')
    if (letters === '') return this.#grouped('id', 'messages WHERE instr(text, ?)', term)
    if (!/^[\p{P}\p{S}]|[\p{P}\p{S}]$/u.test(term)) return this.#words(looseFormOf(term))
    const source = 'words JOIN messages m ON m.id = words.rowid WHERE words MATCH ? AND instr(lower(m.text), lower(?))'
    const exact = this.#grouped('words.rowid', source, looseFormOf(term), term)
    return exact.size > 0 || letters.length < MIN_PREFIX_LENGTH ? exact : this.#words(looseFormOf(term))
  }

  #words(query: string): Matches {
    return this.#grouped('rowid', 'words WHERE words MATCH ?', query)
  }

  #grouped(id: string, source: string, ...values: string[]): Matches {
    // One JSON array and a loop here take a third of the time of GROUP BY, which sorts, or of a row for each.
    const sql = `SELECT json_group_array(${id}) AS ids FROM ${source} AND ${id} BETWEEN ? AND ?`
    const [{ ids } = { ids: '[]' }] = this.#index.all<{ ids: string }>(sql, ...values, ...this.#range)
    const matches: Matches = new Map()
    for (const message of JSON.parse(ids) as number[]) {
      const log = Math.floor(message / PLACES)
      const match = matches.get(log)
      if (!match) {
        matches.set(log, { count: 1, first: message })
      } else {
        match.count++
        match.first = Math.min(match.first, message)
      }
    }
    return matches
  }
}
