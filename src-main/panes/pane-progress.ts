import type { OutboxMessage } from '../../src-shared/chat.ts'
import type { LastTurn, Unsent } from '../../src-shared/model.ts'
import type { ChatChoices } from '../agents/chat.ts'
import type { Setup } from '../worktrees/setup.ts'
import { afterProcessEnded, type SavedQueue } from './saved-queue.ts'

export interface Turn {
  underWay?: true
  last?: LastTurn
  /** When it ended, until a window has shown it. */
  unseenSince?: number
  /** Its prompt, if the agent has dropped that from the conversation and Callsign from the input box. */
  takenBack?: string
}

/** With no `stage` it has yet to go to the agent. */
export interface Outgoing extends OutboxMessage {
  stage?: 'sent' | 'accepted'
}

/** How far a pane has got with what it was given to do. It is saved, so that a restart takes nothing for finished. */
export interface PaneProgress {
  turn: Turn
  /** The prompt that it was spawned with, until that has been taken. With a `reason`, Callsign has stopped trying. */
  firstPrompt?: { text: string; since: number; reason?: string }
  /** A set-up command that has not succeeded. With a `failure`, it has ended. */
  setup?: Setup & { failure?: string }
  /** The names of the variables that its agent was started with, and that a new start would lack. */
  ownVariables?: string[]
  /** What is in a chat's composer. */
  draft?: string
  outbox?: Outgoing[]
  queue?: SavedQueue
  keepAwake?: true
  /** From when it is put to sleep until its agent is up again. A terminal is resumed with these `choices`. */
  sleep?: { choices?: ChatChoices }
}

const CUT_OFF = 'Its process was ended before it had finished.'
const NOT_SEEN = 'Its process was ended before the prompt was seen to be taken.'

/** What has become of saved progress, now that the pane's process has gone. */
export function afterRestart({ turn, firstPrompt, outbox, queue, ...rest }: PaneProgress, now: number): PaneProgress {
  return {
    turn: turn.underWay ? { last: { outcome: 'interrupted', error: CUT_OFF }, unseenSince: now } : turn,
    firstPrompt: firstPrompt && { ...firstPrompt, reason: firstPrompt.reason ?? NOT_SEEN },
    outbox: outbox?.map((message) => ({ ...message, unsent: message.unsent ?? NOT_SEEN })),
    queue: queue && afterProcessEnded(queue, turn.underWay === true),
    ...rest,
  }
}

export function unsentIn({ firstPrompt }: PaneProgress): Unsent | undefined {
  return firstPrompt?.reason === undefined ? undefined : { text: firstPrompt.text, reason: firstPrompt.reason }
}
