import type { Records } from '../../panes/records.ts'
import type { SavedQueue } from '../../panes/saved-queue.ts'
import type { Session, SessionStatus } from '../../panes/session.ts'

/** What a queue needs of its session, whichever kind that is. */
export interface QueueOwner extends Pick<
  Session,
  'paneId' | 'status' | 'submit' | 'until' | 'textVersion' | 'endedError'
> {
  /** As its agent has it, with no account of the queue. */
  readonly now: Readonly<SessionStatus>
  readonly isSaving: boolean
  /** Throws, and changes nothing, unless it is on the disk. */
  saveQueue(queue: SavedQueue | undefined): void
  /** For what has happened whether or not it can be saved. */
  setQueue(queue: SavedQueue | undefined): void
  noteChange(): void
}

export interface QueueScope {
  owner: QueueOwner
  records: Records
}
