import { memo, type ReactElement } from 'react'
import type { FileDiff } from '../../src-shared/chat.ts'
import './diff.css'
import { Highlighted } from './highlighted.tsx'
import { countsOf, linesOf } from './patch.ts'
import { Text } from './reading.tsx'
import { madeVisible } from './visible.ts'

/** A longer patch is shown as one piece of text, all of it, in place of elements for each line. */
const MAX_ROWS = 600
const SIGNS = { added: '+', removed: '−', same: '', gap: '', note: '' }
const CHANGES = { added: 'new file', deleted: 'deleted', changed: '' }

export function DiffCounts({ diffs }: { diffs: FileDiff[] }): ReactElement {
  const { added, removed } = countsOf(diffs.map(({ patch }) => patch).join('\n'))
  return (
    <span className="diff-counts">
      {added > 0 && <span className="diff-added">+{added}</span>}
      {removed > 0 && <span className="diff-removed">−{removed}</span>}
    </span>
  )
}

function Rows({ path, patch }: FileDiff): ReactElement {
  const visible = madeVisible(patch)
  const lines = linesOf(visible)
  if (lines.length > MAX_ROWS) {
    return (
      <pre>
        <Text>{visible}</Text>
      </pre>
    )
  }
  const language = path.split(/[./\\]/).at(-1)
  return (
    <div className="diff-rows">
      {lines.slice(lines[0]?.kind === 'gap' ? 1 : 0).map(({ kind, text, number }, index) => (
        <div key={index} data-kind={kind} data-number={number} data-sign={SIGNS[kind]}>
          <span>{kind === 'gap' || kind === 'note' ? text : <Highlighted code={text} language={language} />}</span>
        </div>
      ))}
    </div>
  )
}

export const Diff = memo(({ diff, isNamed }: { diff: FileDiff; isNamed: boolean }): ReactElement => {
  return (
    <div className="diff">
      {isNamed && (
        <p className="diff-file">
          <code>{madeVisible(diff.path)}</code>
          <span>{CHANGES[diff.change]}</span>
          <DiffCounts diffs={[diff]} />
        </p>
      )}
      <Rows {...diff} />
    </div>
  )
})
