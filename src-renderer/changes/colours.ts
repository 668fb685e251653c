import { create } from 'zustand'
import type { lowlight, SyntaxNode } from '../chat/lowlight.ts'
import type { Line } from './lines.ts'

export type Highlighter = typeof lowlight

/** A stretch of a line in one colour. It begins where the one before it ends. */
export interface Colour {
  end: number
  className?: string
}

/** A longer line is minified or data, and would take many frames and elements. */
const MAX_LENGTH = 1000

export const useHighlighter = create<{ highlighter?: Highlighter }>(() => ({}))

/** The grammars are most of the pane's code, so the first lines are drawn without them. If they fail, all stays plain. */
export function loadHighlighter(): void {
  import('../chat/lowlight.ts').then(
    (loaded) => useHighlighter.setState({ highlighter: loaded.lowlight }),
    () => undefined,
  )
}

function coloursByLine(nodes: SyntaxNode[]): Colour[][] {
  let line: Colour[] = []
  const lines = [line]
  const walk = (node: SyntaxNode, className?: string): void => {
    if (node.type === 'element') {
      const own = [node.properties['className']].flat().join(' ')
      for (const child of node.children) walk(child, own.startsWith('hljs-') ? own : className)
    } else if (node.type === 'text') {
      for (const [index, piece] of node.value.split('\n').entries()) {
        if (index > 0) lines.push((line = []))
        if (piece) line.push({ end: (line.at(-1)?.end ?? 0) + piece.length, className })
      }
    }
  }
  for (const node of nodes) walk(node)
  return lines
}

const known = new WeakMap<Line, Colour[]>()

/** A line is coloured with its neighbours on the same side, since a comment or a string can span several. */
export function coloursOf(highlighter: Highlighter, line: Line, path: string): Colour[] {
  const language = path.split(/[./]/).at(-1) ?? ''
  if (!known.has(line) && highlighter.registered(language)) {
    const side = line.kind === 'removed' ? 'old' : 'new'
    const lines = line.block.filter((one) => one[side] !== undefined)
    const code = lines.map(({ text }) => (text.length > MAX_LENGTH ? '' : text)).join('\n')
    const colours = coloursByLine(highlighter.highlight(language, code).children)
    for (const [index, one] of lines.entries())
      if (side === 'new' || one.kind === 'removed') known.set(one, colours[index] ?? [])
  }
  return known.get(line) ?? []
}
