/* A pane's queue as it is saved with its progress. */

export interface QueuedPrompt {
  id: string
  text: string
  /** The conversation that it was written for. */
  handle: string
  /** Saved before its first key. `turns` is the pane's count then, if it was to begin a turn of its own. */
  typed?: { turns?: number }
  /** It was typed, and not seen to be taken. Only a person has it sent again. */
  isUnsure?: true
}

export interface QueuePause {
  /** With `agent`, its turn or its process came to a bad end, and a retry of that lifts the pause. */
  cause: 'agent' | 'person' | 'unsure' | 'conversation'
  reason: string
  since: number
}

/** It is never empty. */
export interface SavedQueue {
  prompts: QueuedPrompt[]
  pause?: QueuePause
  /** A conversation that the queue's own /clear is ending. The prompts after that were written for the next one. */
  clearedHandle?: string
}

export const PAUSE_REASONS = {
  failed: 'The last turn failed.',
  interrupted: 'The last turn was interrupted.',
  ended: 'Its agent was stopped.',
  firstPrompt: 'The first prompt was not taken.',
}

/** A cause that is lifted with no `resume` never takes the place of one that needs it. */
export function paused(queue: SavedQueue, cause: QueuePause['cause'], reason: string): SavedQueue {
  const stands = cause === 'agent' ? queue.pause !== undefined : cause === 'unsure' && queue.pause?.cause === 'person'
  return stands ? queue : { ...queue, pause: { cause, reason, since: Date.now() } }
}

export function withPrompt(queue: SavedQueue, id: string, changes: Partial<QueuedPrompt>): SavedQueue {
  return { ...queue, prompts: queue.prompts.map((prompt) => (prompt.id === id ? { ...prompt, ...changes } : prompt)) }
}

export function without(queue: SavedQueue, isGone: (prompt: QueuedPrompt) => boolean): SavedQueue | undefined {
  const prompts = queue.prompts.filter((prompt) => !isGone(prompt))
  return prompts.length > 0 ? { ...queue, prompts } : undefined
}

/** `how` says what came after the typing, as in "Callsign stopped". */
export function inDoubt(queue: SavedQueue, id: string, how: string): SavedQueue {
  const reason = `A prompt was being typed, but ${how}, so the agent may or may not have it.`
  return paused(withPrompt(queue, id, { typed: undefined, isUnsure: true }), 'unsure', reason)
}

/** Nothing goes unasked to an agent that is started again, which may be days later. */
export function afterProcessEnded(queue: SavedQueue, wasInTurn: boolean): SavedQueue {
  const typed = queue.prompts.find((prompt) => prompt.typed)
  if (typed) return inDoubt(queue, typed.id, 'its process was ended')
  return paused(queue, 'agent', wasInTurn ? PAUSE_REASONS.interrupted : PAUSE_REASONS.ended)
}
