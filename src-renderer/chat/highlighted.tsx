import { memo, use, type ReactNode } from 'react'
import { matchesIn } from '../../src-shared/search-terms.ts'
import { lowlight, type SyntaxNode } from './lowlight.ts'
import { ReadingContext, Text } from './reading.tsx'

/** Longer code would take several frames, and thousands of elements. */
const MAX_LENGTH = 20_000

function draw(node: SyntaxNode, key: number): ReactNode {
  if (node.type === 'text') return node.value
  if (node.type !== 'element') return null
  return (
    <span key={key} className={[node.properties['className']].flat().join(' ')}>
      {node.children.map(draw)}
    </span>
  )
}

/** `language` is a name or a file's extension. Code that a search matches is plain, since a match can span colours. */
export const Highlighted = memo(({ code, language = '' }: { code: string; language?: string }): ReactNode => {
  const [match] = matchesIn(code, use(ReadingContext).terms)
  if (match || code.length > MAX_LENGTH || !lowlight.registered(language)) return <Text>{code}</Text>
  return lowlight.highlight(language, code).children.map(draw)
})
