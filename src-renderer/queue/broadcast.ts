import type { Failure } from '../../src-shared/errors.ts'
import { hasEnded, type Pane } from '../../src-shared/model.ts'
import { queueStanding } from '../../src-shared/queue.ts'
import { whyNotSent } from '../actions/not-sent.ts'
import type { CoreHandle } from '../core/handle.ts'

/** How long an agent at rest has to take the prompt. */
const LIMIT_SECONDS = 60

export interface Outcome {
  paneId: string
  how: 'sent' | 'queued' | 'failed'
  /** Why it failed, or why the queue that it has joined is not going on. */
  problem?: string
}

/** One that is at rest, or that gives no state, gets the prompt at once. */
export function getsItLater({ state }: Pane): boolean {
  return state !== 'idle' && state !== 'running' && !hasEnded(state)
}

async function sendTo(core: CoreHandle, panes: Pane[], text: string, queue: boolean): Promise<Outcome[]> {
  if (panes.length === 0) return []
  const targets = panes.map(({ id }) => id)
  const { results } = await core.call('broadcast', { targets, text, queue, timeout: LIMIT_SECONDS })
  return results.map(({ target: paneId, pane, error }, index): Outcome => {
    if (!pane) return { paneId, how: 'failed', problem: whyNotSent(error as Failure, panes[index]?.title ?? '') }
    if (!queue) return { paneId, how: 'sent' }
    return { paneId, how: 'queued', problem: pane.queuePaused && queueStanding(pane) }
  })
}

export async function broadcast(core: CoreHandle, panes: Pane[], text: string): Promise<Outcome[]> {
  const [later, now] = [panes.filter(getsItLater), panes.filter((pane) => !getsItLater(pane))]
  return (await Promise.all([sendTo(core, later, text, true), sendTo(core, now, text, false)])).flat()
}

export function summarize(outcomes: Outcome[]): string {
  const words = { sent: 'Sent to', queued: 'Queued for', failed: 'Failed for' }
  const sentences = Object.entries(words).flatMap(([how, word]) => {
    const { length } = outcomes.filter((outcome) => outcome.how === how)
    return length === 0 ? [] : `${word} ${length}.`
  })
  return sentences.join(' ')
}
