import type { ReactNode } from 'react'
import { matchesIn } from '../../src-shared/search-terms.ts'

/** A search for one letter would otherwise make an element of every tenth character. */
const MAX_MARKS = 200

/** Text with the terms of a search marked. */
export function Marked({ text, terms }: { text: string; terms: string[] }): ReactNode {
  const parts: ReactNode[] = []
  let done = 0
  for (const [start, end] of matchesIn(text, terms)) {
    parts.push(text.slice(done, start), <mark key={start}>{text.slice(start, end)}</mark>)
    done = end
    if (parts.length === MAX_MARKS * 2) break
  }
  return [...parts, text.slice(done)]
}
