import { memo, type ReactElement, type ReactNode } from 'react'
import type { Span } from '../../src-shared/search-terms.ts'
import { madeVisible } from '../chat/visible.ts'
import { coloursOf, useHighlighter, type Colour } from './colours.ts'
import type { Line } from './lines.ts'
import { changedWords } from './words.ts'

/** The rest of a longer line is shown on request. */
export const SHOWN_LENGTH = 2000
const MAX_FOUND = 50

export function patternOf(sought: string): RegExp {
  return new RegExp(sought.replace(/[\\^$.*+?()[\]{}|/]/g, '\\$&'), 'giu')
}

function foundIn(text: string, sought: string): Span[] {
  const matches = sought === '' ? [] : [...text.matchAll(patternOf(sought))].slice(0, MAX_FOUND)
  return matches.map(({ index, 0: match }) => [index, index + match.length])
}

/** Cuts the text wherever a colour, a changed word or a match begins or ends. */
function piecesOf(text: string, colours: Colour[], words: Span[], found: Span[]): ReactNode[] {
  const edges = new Set([...colours.map(({ end }) => end), ...words.flat(), ...found.flat(), text.length])
  const ends = [...edges].filter((end) => end > 0).sort((one, other) => one - other)
  return ends.map((end, index) => {
    const start = ends[index - 1] ?? 0
    const isIn = (spans: Span[]): boolean => spans.some(([from, to]) => from <= start && start < to)
    const classes = [
      colours.find((colour) => start < colour.end)?.className,
      isIn(words) && 'changed-word',
      isIn(found) && 'found-text',
    ].filter(Boolean)
    const piece = madeVisible(text.slice(start, end))
    if (classes.length === 0) return piece
    return (
      <span key={start} className={classes.join(' ')}>
        {piece}
      </span>
    )
  })
}

interface Props {
  line: Line
  path: string
  sought: string
  isWhole: boolean
}

export const Code = memo(({ line, path, sought, isWhole }: Props): ReactElement => {
  const { highlighter } = useHighlighter()
  const text = isWhole ? line.text : line.text.slice(0, SHOWN_LENGTH)
  const colours = highlighter ? coloursOf(highlighter, line, path) : []
  // Where every line ends alike, the ending is no news.
  const showsReturn = line.hasCarriageReturn && line.partner?.hasCarriageReturn === false
  return (
    <>
      {piecesOf(text, colours, changedWords(line), foundIn(text, sought))}
      {showsReturn && <span className="line-remark">CRLF</span>}
      {line.lacksNewline && line.kind !== 'same' && <span className="line-remark">No newline at the end</span>}
      {/* Or a copy would leave out an empty line. */}
      {text === '' && '\n'}
    </>
  )
})
