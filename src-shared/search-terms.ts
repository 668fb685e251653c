/** A pasted page is a valid query too, and its beginning is enough to find it. */
const MAX_TERMS = 24
const MAX_TERM_LENGTH = 200

const WORD = /[\p{L}\p{N}]+/gu
/** Latin, Greek and Cyrillic letters, which may have accents, and the full-width forms of ASCII. */
const DECORATED = /[\u00c0-\u024f\u0386-\u04ff\u1e00-\u1eff\uff01-\uff5e]/g

const INSIDE_WORD = /(?<=[\p{LC}\p{N}])[\p{LC}\p{N}]/uy

export type Span = [start: number, end: number]

export function wordsIn(text: string): string[] {
  return text.match(WORD) ?? []
}

/** Words, and "quoted phrases". Nothing else in a query has a meaning of its own. */
export function termsOf(query: string): string[] {
  const text = query.normalize('NFC').replace(/[\p{Cc}\s]+/gu, ' ')
  const found = [...text.matchAll(/(?<=^| )"([^" ][^"]*)"(?= |$)|[^ ]+/g)].map(([term, phrase]) => phrase ?? term)
  const terms = [...new Set(found.map((term) => term.slice(0, MAX_TERM_LENGTH).toWellFormed()))]
  // The dash in "login - redirect" is not what is being looked for.
  const telling = terms.filter((term) => !/^\p{P}$/u.test(term))
  return (telling.length > 0 ? telling : terms).slice(0, MAX_TERMS)
}

/** Without accents, and of the same length, so that a place in the result is a place in the text. */
export function plainLetters(text: string): string {
  return text.replace(DECORATED, (letter) => letter.normalize('NFKD').charAt(0))
}

function patternOf(term: string): string {
  const literal = term.replace(/[\\^$.*+?()[\]{}|/]/g, '\\$&')
  const words = wordsIn(term)
  return words.join('').length < 3 ? literal : `${literal}|${words.join('[^\\p{L}\\p{N}]{1,8}')}`
}

/** Where the terms are in the text, in order, ignoring case and accents. */
export function* matchesIn(text: string, terms: string[]): Generator<Span> {
  if (terms.length === 0) return
  const longestFirst = terms.map(plainLetters).sort((one, other) => other.length - one.length)
  const pattern = new RegExp(longestFirst.map(patternOf).join('|'), 'giu')
  for (const { index, 0: match } of plainLetters(text).matchAll(pattern)) yield [index, index + match.length]
}

const isCapital = (code: number): boolean => code >= 0x41 && code <= 0x5a
const isSmall = (code: number): boolean => code >= 0x61 && code <= 0x7a
const isDigit = (code: number): boolean => code >= 0x30 && code <= 0x39

/**
 * Whether a part of a camelCase word begins here, as at `U` and `P` in `fetchUserProfile` and `S` in `HTTPServer`.
 * It is no pattern because the indexer asks it of millions of letters.
 */
export function isHump(text: string, at: number): boolean {
  if (!isCapital(text.charCodeAt(at))) return false
  const before = text.charCodeAt(at - 1)
  if (isSmall(before) || isDigit(before)) return true
  return isCapital(before) && isSmall(text.charCodeAt(at + 1)) && isSmall(text.charCodeAt(at + 2))
}

/** The first match that the index would find, at a word's start or a hump: `log` in `readLog`, and not in `catalog`. */
export function firstWordMatch(text: string, terms: string[]): Span | undefined {
  for (const span of matchesIn(text, terms)) {
    INSIDE_WORD.lastIndex = span[0]
    if (!INSIDE_WORD.test(text) || isHump(text, span[0])) return span
  }
  return undefined
}

/** About `length` characters of the text, with up to `lead` of them before its first match. */
export function excerptOf(text: string, terms: string[], length: number, lead: number): string {
  const [first] = matchesIn(text, terms)
  const [at, end] = firstWordMatch(text, terms) ?? first ?? [0, 0]
  let start = end <= Math.min(length, lead * 2) ? 0 : Math.max(0, at - lead)
  const wordStart = text.slice(start, at).search(/\s\S/)
  if (start > 0 && wordStart !== -1) start += wordStart + 1
  const cut = text.slice(start, start + length).replace(/^\p{Cs}|\p{Cs}$/gu, '')
  return `${start > 0 ? '…' : ''}${cut}${start + length < text.length ? '…' : ''}`
}
