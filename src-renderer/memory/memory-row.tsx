import { Coffee } from 'lucide-react'
import { useLayoutEffect, useRef, type CSSProperties, type ReactElement } from 'react'
import { markOf } from '../../src-shared/attention.ts'
import { lastSegment } from '../../src-shared/automatic-names.ts'
import { formatMemory } from '../../src-shared/memory.ts'
import { KindIcon, kindLabelOf } from '../ui/kind-icon.tsx'
import { Prose } from '../ui/prose.tsx'
import { stateLabel, StateMark } from '../ui/state-mark.tsx'
import { isWaking } from '../window/waking.ts'
import type { MemoryRow } from './use-memory.ts'

interface Props extends MemoryRow {
  id: string
  /** The bytes that fill a bar. */
  most: number
  refusal?: string
  isCurrent: boolean
  onSelect: () => void
  onOpen: () => void
}

export function Row({ id, pane, use, most, refusal, isCurrent, onSelect, onOpen }: Props): ReactElement {
  const row = useRef<HTMLDivElement>(null)
  useLayoutEffect(() => {
    if (isCurrent) row.current?.scrollIntoView({ block: 'nearest' })
  }, [isCurrent, refusal])
  // The question here is what runs, so an unread turn does not hide that its agent sleeps.
  const mark = pane.state === 'asleep' ? 'asleep' : isWaking(pane) ? 'waking' : markOf(pane)
  const [figure, project] = [formatMemory(use), lastSegment(pane.project)]
  const facts = [figure, stateLabel(mark), pane.keepAwake && 'kept awake', kindLabelOf(pane), project, refusal]
  return (
    <div
      ref={row}
      id={id}
      className="memory-row"
      role="option"
      aria-description={facts.filter(Boolean).join(', ')}
      aria-selected={isCurrent}
      data-has-process={figure !== undefined}
      onClick={onSelect}
      onDoubleClick={onOpen}
    >
      <span className="memory-name">
        <KindIcon kind={pane.kind} />
        <bdi className="title">{pane.title}</bdi>
        <bdi className="title memory-project" aria-hidden>
          {project}
        </bdi>
      </span>
      <span className="memory-state" aria-hidden>
        <StateMark state={mark} labelled />
        {pane.keepAwake && (
          <span className="state-mark" title="Kept awake">
            <Coffee size={12} aria-hidden />
          </span>
        )}
      </span>
      <span className="memory-bar" style={{ '--share': (use.bytes ?? 0) / most } as CSSProperties} />
      <span className="memory-figure" aria-hidden title={use.processes ? `Processes: ${use.processes}` : undefined}>
        {figure ?? '–'}
      </span>
      {refusal !== undefined && (
        <p className="memory-refusal" aria-hidden>
          <Prose text={refusal} />
        </p>
      )}
    </div>
  )
}
