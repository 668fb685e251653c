import type { Pane } from './model.ts'

export type Queued = NonNullable<Pane['queued']>[number]

/** Why its next queued prompt is not going, when that is more than a turn under way. */
export function queueStanding({ queuePaused, queueWaiting }: Pane): string | undefined {
  return queuePaused ? `Paused. ${queuePaused}` : queueWaiting && `Waiting. ${queueWaiting}`
}

/** What sets a prompt apart from those that only wait. */
export function noteOn({ sending, unsure, elsewhere }: Queued): string | undefined {
  if (sending) return 'Being sent'
  if (unsure) return 'May have been sent'
  return elsewhere && 'For another conversation'
}
