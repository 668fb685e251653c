import { diffWordsWithSpace } from 'diff'
import type { Span } from '../../src-shared/search-terms.ts'
import type { Line } from './lines.ts'

const MAX_LENGTH = 2000
const MAX_EDITS = 80
/** Two lines that share less than this are different lines, and marks in them would be noise. */
const LEAST_SHARED = 0.35

/** The words in which a line differs from its partner. */
export function changedWords({ kind, text, partner }: Line): Span[] {
  if (!partner || Math.max(text.length, partner.text.length) > MAX_LENGTH) return []
  const [before, after] = kind === 'added' ? [partner.text, text] : [text, partner.text]
  const spans: Span[] = []
  let [at, shared] = [0, 0]
  for (const { added, removed, value } of diffWordsWithSpace(before, after, { maxEditLength: MAX_EDITS }) ?? []) {
    if (kind === 'added' ? removed : added) continue
    const last = spans.at(-1)
    if (!added && !removed) shared += value.trim().length
    else if (last && text.slice(last[1], at).trim() === '') last[1] = at + value.length
    else spans.push([at, at + value.length])
    at += value.length
  }
  return shared >= LEAST_SHARED * Math.min(before.trim().length, after.trim().length) ? spans : []
}
