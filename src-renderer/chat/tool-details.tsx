import type { ReactElement } from 'react'
import type { ToolCall } from '../../src-shared/chat.ts'
import { Diff } from './diff.tsx'
import { Highlighted } from './highlighted.tsx'
import { madeVisible } from './visible.ts'

interface Props {
  tool: ToolCall
  /** A line above has all of the subject. */
  isSubjectShown?: boolean
}

/** All that a tool will do, or did. */
export function ToolDetails({ tool: { kind, subject, input, diffs = [] }, isSubjectShown }: Props): ReactElement {
  const isFileSubject = diffs.some(({ path }) => path === subject)
  return (
    <>
      {subject !== '' && !isSubjectShown && !isFileSubject && (
        <pre className="tool-subject">
          <Highlighted code={madeVisible(subject)} language={kind === 'command' ? 'bash' : undefined} />
        </pre>
      )}
      {input && (
        <pre>
          <Highlighted code={madeVisible(input)} language={input.startsWith('{') ? 'json' : undefined} />
        </pre>
      )}
      {diffs.map((diff, index) => (
        <Diff key={index} diff={diff} isNamed={!isSubjectShown || diffs.length > 1 || diff.change === 'deleted'} />
      ))}
    </>
  )
}
