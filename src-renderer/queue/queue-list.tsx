import type { ReactElement } from 'react'
import type { Pane } from '../../src-shared/model.ts'

/** A pane's queued prompts. It draws nothing for a pane that has none. */
export function QueueList({ pane }: { pane: Pane }): ReactElement | null {
  if (!pane.queued) return null
  return (
    <ol aria-label="Queued prompts">
      {pane.queued.map(({ id, text }) => (
        <li key={id}>{text}</li>
      ))}
    </ol>
  )
}
