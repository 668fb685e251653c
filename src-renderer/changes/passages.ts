import type { Line, Side } from './lines.ts'
import type { Comment } from '../core/changes-listing.ts'

/** The lines that a comment is about. */
export type Passage = Omit<Comment, 'id' | 'text'>

/** Of lines that follow one another. Where some are added and some removed, it is the added ones that can be mended. */
export function passageOf(path: string, selected: Line[]): Passage {
  const has = (kind: Line['kind']): boolean => selected.some((line) => line.kind === kind)
  const side: Side = has('removed') && !has('added') ? 'old' : 'new'
  const lines = selected.filter((line) => line[side] !== undefined)
  const [firstLine = 1, lastLine = 1] = [lines[0]?.[side], lines.at(-1)?.[side]]
  return { path, side, firstLine, lastLine, quote: lines.map(({ text }) => text).join('\n') }
}

/** The lines that read as it quotes them, nearest to where they were. Undefined when they have changed or gone. */
export function locate({ side, firstLine, quote }: Passage, all: Line[]): Line[] | undefined {
  const quoted = quote.split('\n')
  const lines = all.filter((line) => line[side] !== undefined)
  let best: { start: number; distance: number } | undefined
  for (const [start, { text, [side]: number = 0 }] of lines.entries()) {
    const distance = Math.abs(number - firstLine)
    if (text !== quoted[0] || distance >= (best?.distance ?? Infinity)) continue
    const follows = (wanted: string, index: number): boolean =>
      lines[start + index]?.text === wanted && lines[start + index]?.[side] === number + index
    if (quoted.every(follows)) best = { start, distance }
  }
  return best && lines.slice(best.start, best.start + quoted.length)
}

/** The same passage, with the numbers that its lines have now. */
export function movedTo<T extends Passage>(passage: T, lines: Line[] | undefined): T {
  const [firstLine, lastLine] = [lines?.[0]?.[passage.side], lines?.at(-1)?.[passage.side]]
  return firstLine && lastLine ? { ...passage, firstLine, lastLine } : passage
}

export function describePassage({ side, firstLine, lastLine }: Passage): string {
  const lines = firstLine === lastLine ? `line ${firstLine}` : `lines ${firstLine}–${lastLine}`
  return side === 'old' ? `old ${lines}` : lines
}
