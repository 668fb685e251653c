import { CallsignError } from '../../../src-shared/errors.ts'
import { QUEUE_LIMITS } from '../../../src-shared/limits.ts'
import { hasEnded } from '../../../src-shared/model.ts'
import { PAUSE_REASONS, paused, type QueuedPrompt, type SavedQueue } from '../../panes/saved-queue.ts'
import { requirePlainText, type SessionStatus } from '../../panes/session.ts'
import type { QueueScope } from './scope.ts'

const CLEARS = /^\s*\/(clear|new|reset)\s*$/
const REASONS = {
  left: 'The agent went back to its shell.',
  switched: 'The pane turned to another conversation.',
  stateless: 'This agent does not say when its turns end.',
}

export function beginsAfresh(text: string): boolean {
  return CLEARS.test(text)
}

/** The queue after a change of its pane's status. It is saved with that change, so no crash can come between the two. */
export function queueAfter(before: SessionStatus, now: SessionStatus): SavedQueue | undefined {
  let { queue } = now
  if (!queue) return undefined
  if (before.turn.underWay && !now.turn.underWay) {
    const { outcome = 'done' } = now.turn.last ?? {}
    if (queue.clearedHandle) queue = { ...queue, clearedHandle: undefined }
    if (outcome !== 'done') return paused(queue, 'agent', PAUSE_REASONS[outcome])
  }
  if (hasEnded(now.state)) return paused(queue, 'agent', PAUSE_REASONS.ended)
  const hasLostFirstPrompt = now.firstPrompt?.reason !== undefined && before.firstPrompt?.reason === undefined
  return hasLostFirstPrompt ? paused(queue, 'agent', PAUSE_REASONS.firstPrompt) : queue
}

/** Undefined while the pane holds no agent. */
function shownHandle({ owner, records }: QueueScope): string | undefined {
  return records.panes.find(owner.paneId)?.handle
}

/** Those that were written for another conversation than the pane's. A pending handle may since have been merged into that. */
export function strays(scope: QueueScope, prompts: QueuedPrompt[]): QueuedPrompt[] {
  const shown = shownHandle(scope)
  return prompts.filter(
    ({ handle }) => !shown || (handle !== shown && scope.records.names.find(handle)?.handle !== shown),
  )
}

/** The queue once it has taken in what its pane holds now. */
export function followConversation(scope: QueueScope, queue: SavedQueue): SavedQueue {
  const [handle, others] = [shownHandle(scope), strays(scope, queue.prompts)]
  const cleared = others.filter((prompt) => prompt.handle === queue.clearedHandle)
  if (handle !== undefined && cleared.length > 0) {
    const prompts = queue.prompts.map((prompt) => (cleared.includes(prompt) ? { ...prompt, handle } : prompt))
    return { ...queue, prompts, clearedHandle: undefined }
  }
  if (others.length === 0)
    return scope.owner.now.state === 'running' ? paused(queue, 'agent', REASONS.stateless) : queue
  if (queue.pause?.cause === 'conversation') return queue
  return paused(queue, 'conversation', handle === undefined ? REASONS.left : REASONS.switched)
}

/** Returns the pane's conversation. */
export function requireAgent(scope: QueueScope): string {
  const [handle, { paneId }] = [shownHandle(scope), scope.owner]
  if (handle !== undefined) return handle
  const message = `The pane ${paneId} holds no agent, and only an agent has turns to wait for. A shell would run the text as a command.`
  throw new CallsignError('UNSUPPORTED', message, { paneId })
}

export function requireTurns({ owner: { paneId, now } }: QueueScope): void {
  if (now.state !== 'running') return
  const message = `The agent in pane ${paneId} does not say when its turns end, so nothing can wait for that. Send the text at once instead.`
  throw new CallsignError('UNSUPPORTED', message, { paneId })
}

export function requireRoom(others: QueuedPrompt[], text: string): void {
  const { prompts, characters } = QUEUE_LIMITS
  if (others.length >= prompts) throw new CallsignError('LIMIT', `A pane's queue holds at most ${prompts} prompts.`)
  if (others.reduce((sum, other) => sum + other.text.length, text.length) > characters) {
    const message = `A pane's queue holds at most ${characters.toLocaleString('en')} characters in all. Put a long text in a file, and name that.`
    throw new CallsignError('TOO_LARGE', message)
  }
  if (text.trim() === '') throw new CallsignError('INVALID_INPUT', 'A queued prompt cannot be empty.')
  requirePlainText(text)
}
