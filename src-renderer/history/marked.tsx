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

const FENCED = /\n*^```.*\n([^]*?)\n```$\n*/m
const INLINE = /(`[^`\n]+`|\*\*[^*\n]+\*\*|^#{1,6} .+$)/m

/** Just enough of Markdown to read a reply by: code, bold and headings. It makes no link and loads no image. */
export function SaidText({ text, query }: { text: string; query: string }): ReactNode {
  const marked = (part: string): ReactNode => <Marked text={part} query={query} />
  const inline = (part: string, index: number): ReactNode => {
    if (index % 2 === 0) return <Marked key={index} text={part} query={query} />
    if (part.startsWith('`')) return <code key={index}>{marked(part.slice(1, -1))}</code>
    return <strong key={index}>{marked(part.startsWith('#') ? part.replace(/^#+ /, '') : part.slice(2, -2))}</strong>
  }
  return text.split(FENCED).map((block, index) => {
    return index % 2 === 1 ? (
      <pre key={index}>{marked(block)}</pre>
    ) : (
      <p key={index}>{block.split(INLINE).map(inline)}</p>
    )
  })
}
