import type { Token } from 'marked'
import remend from 'remend'
import { lex } from './lex.ts'

/** A reply's top-level blocks. The first `settled` of them come from `settledText`, and no later text can change them. */
export interface Blocks {
  tokens: Token[]
  settled: number
  settledText: string
}

export const NO_BLOCKS: Blocks = { tokens: [], settled: 0, settledText: '' }

const MENDING = { linkMode: 'text-only', katex: false, htmlTags: false } as const
/** The time that mending takes can grow with the square of a block's length. */
const MAX_MENDED = 8000

const rawOf = (tokens: Token[]): string => tokens.map(({ raw }) => raw).join('')

/** The last block can still grow, or turn out to belong to the one before, as `2` does when its full stop comes. */
function countSettled(tokens: Token[]): number {
  return tokens.flatMap(({ type }, index) => (type === 'space' ? [] : [index])).at(-2) ?? 0
}

/** Closes the emphasis or code that has begun, so that its marks are never shown. */
function mended(tokens: Token[]): Token[] {
  const last = tokens.at(-1)
  if ((last?.type !== 'paragraph' && last?.type !== 'list') || last.raw.length > MAX_MENDED) return tokens
  const whole = remend(last.raw, MENDING)
  return whole === last.raw ? tokens : [...tokens.slice(0, -1), ...lex(whole)]
}

/** For text that is still coming. It parses only what `before` has not settled. */
export function growBlocks(before: Blocks, source: string): Blocks {
  const text = source.replace(/\r\n?/g, '\n')
  const kept = text.startsWith(before.settledText) ? before : NO_BLOCKS
  const rest = text.slice(kept.settledText.length)
  const fresh = lex(rest)
  const count = countSettled(fresh)
  const raw = rawOf(fresh.slice(0, count))
  const tokens = [...kept.tokens.slice(0, kept.settled), ...mended(fresh)]
  // The lexer does not give back every source exactly.
  if (!rest.startsWith(raw)) return { ...kept, tokens }
  return { tokens, settled: kept.settled + count, settledText: kept.settledText + raw }
}
