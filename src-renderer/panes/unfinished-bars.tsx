import type { ReactElement } from 'react'
import { turnProblemOf } from '../../src-shared/attention.ts'
import type { Pane } from '../../src-shared/model.ts'
import { Prose } from '../ui/prose.tsx'
import { BarButton } from './bar-button.tsx'

/** For an agent that still runs. The bar of one that has exited says the same. */
export function TurnProblemBar({ pane }: { pane: Pane }): ReactElement | null {
  const problem = turnProblemOf(pane)
  if (problem === undefined || pane.unsent) return null
  return (
    <div className="ended-bar" data-failed={pane.lastTurn?.outcome === 'failed'}>
      <p role="status">{problem}</p>
      <BarButton command="retry" paneId={pane.id} isPrimary>
        Retry
      </BarButton>
      {pane.notice === undefined && (
        <BarButton command="dismissNotice" paneId={pane.id}>
          Dismiss
        </BarButton>
      )}
    </div>
  )
}

export function UnsentBar({ pane: { id, unsent } }: { pane: Pane }): ReactElement | null {
  if (!unsent) return null
  return (
    <div className="ended-bar" role="group" aria-label="Unsent prompt">
      <blockquote dir="auto" tabIndex={0}>
        {unsent.text}
      </blockquote>
      <p role="status">
        <b>This prompt has not been taken.</b> <Prose text={unsent.reason} />
      </p>
      <BarButton command="retry" paneId={id} isPrimary>
        Send
      </BarButton>
      <BarButton command="copyUnsent" paneId={id}>
        Copy
      </BarButton>
      <BarButton command="discardUnsent" paneId={id}>
        Discard
      </BarButton>
    </div>
  )
}
