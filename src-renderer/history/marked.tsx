import type { ReactNode } from 'react'
import { matchesIn, termsOf } from '../../src-shared/search-terms.ts'

/** Text with the query's terms marked. */
export function Marked({ text, query }: { text: string; query: string }): ReactNode {
  const parts: ReactNode[] = []
  let done = 0
  for (const [start, end] of matchesIn(text, termsOf(query))) {
    parts.push(text.slice(done, start), <mark key={start}>{text.slice(start, end)}</mark>)
    done = end
  }
  return [...parts, text.slice(done)]
}
