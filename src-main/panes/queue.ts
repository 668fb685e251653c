import type { Pane } from '../../src-shared/model.ts'

export interface QueueView extends Pick<Pane, 'queued' | 'queuePaused' | 'queueWaiting'> {
  /** Since when it has needed a person for a cause of its own, and not for its agent's. */
  stuckSince?: number
}

/** The prompts that wait for a pane's turns to end. An `item` is a prompt's id, or its place from 1. */
export interface Queue {
  readonly view: QueueView
  /** It has prompts, and will submit them without being asked. */
  readonly isPending: boolean
  /** It is pending, and nothing that needs a person is in its way. */
  readonly isMoving: boolean
  /** It is paused, and only because a turn or a process ended badly. */
  readonly awaitsRetry: boolean

  add(text: string): void
  edit(item: string, text: string): void
  /** With no `item`, all that are not being typed. */
  remove(item?: string): void
  move(item: string, place: number): void
  /** Resolves once the agent has taken it. */
  sendNow(item: string, signal: AbortSignal): Promise<void>
  /** Until `release`, or until `holder` fires. */
  hold(item: string, holder: AbortSignal): void
  release(item: string, holder: AbortSignal): void
  pause(): void
  /** As a turn that is interrupted does, for when there is none or it ends by itself first. */
  pauseAsInterrupted(): void
  /** Throws what `resume` would. */
  requireResumable(isHere: boolean): void
  /** With `isHere`, prompts that were written for another conversation go to the one that is shown. */
  resume(isHere: boolean): void
  /** Resumes one that `awaitsRetry`, if its agent is now on its way again. */
  carryOn(): void
}
