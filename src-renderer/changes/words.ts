import { diffWordsWithSpace } from 'diff'
import type { Span } from '../../src-shared/search-terms.ts'
import type { Line } from './lines.ts'

const MAX_LENGTH = 2000
const MAX_EDITS = 80
/** Two lines that share less than this are different lines, and marks in them would be noise. */
const LEAST_SHARED = 0.35
/** In a larger change, lines are compared in their order. */
const MAX_CANDIDATES = 30

/** How much two lines begin and end alike. */
function likeness(first: Line, second: Line): number {
  const [one, other] = [first.text.trim(), second.text.trim()]
  const most = Math.min(one.length, other.length, MAX_LENGTH)
  let [head, tail] = [0, 0]
  while (head < most && one[head] === other[head]) head++
  while (head + tail < most && one.at(-1 - tail) === other.at(-1 - tail)) tail++
  return head + tail
}

/** The line on the other side of its change that it is most like. */
function closestTo(line: Line): Line | undefined {
  const { removed = [], added = [] } = line.change ?? {}
  if (removed.length === added.length || removed.length + added.length > MAX_CANDIDATES) return line.partner
  const others = line.kind === 'added' ? removed : added
  return others.toSorted((one, other) => likeness(line, other) - likeness(line, one))[0]
}

/** The words in which a line differs from the one that it replaces, or that replaces it. */
export function changedWords(line: Line): Span[] {
  const { kind, text } = line
  const partner = closestTo(line)
  if (partner && closestTo(partner) !== line) return []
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
