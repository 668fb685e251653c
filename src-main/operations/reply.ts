import { setTimeout as sleep } from 'node:timers/promises'
import { toTitle } from '../../src-shared/automatic-names.ts'
import { CallsignError } from '../../src-shared/errors.ts'
import { isInTurn } from '../../src-shared/model.ts'
import { MAX_MESSAGE_LENGTH } from '../conversations/history/agent-history.ts'
import type { Ending } from '../conversations/history/thread-calls.ts'
import { describeConversation } from '../panes/views.ts'
import type { LivePane } from '../sessions/terminal/live-pane.ts'
import type { Operation } from './operation.ts'
import { savedConversation } from './outside.ts'

/** An agent writes its log a little after it says that a turn has ended: usually within the first, at worst the second. */
const WRITTEN_AFTER_MS = { usual: 400, most: 3000 }
const LOOK_AGAIN_MS = 100

export const reply: Operation<'reply'> = async (context, { target }) => {
  const record = await savedConversation(context, target)
  const pane = context.supervisor.paneHolding(record.handle)
  const doubt = pane?.process && pane.watcher?.doubt
  if (doubt) throw new CallsignError('NOT_FOUND', `${doubt} \`callsign capture ${pane.id}\` shows its screen.`)

  const ending = await onceWritten(pane, () => context.history.ending(record))
  const { last, failure } = ending
  const isUnfinished = pane !== undefined && isInTurn(pane.state)
  if (last?.by !== 'agent' || isBeforePrompt(ending, pane) || (isUnfinished && !isOfLastTurn(ending, pane))) {
    throw new CallsignError('NO_REPLY', `"${record.name.text}" ${whyNone(ending, pane)}`, { paneId: pane?.id })
  }
  return {
    text: last.text,
    truncated: last.text.length >= MAX_MESSAGE_LENGTH || undefined,
    unfinished: isUnfinished || failure !== undefined || undefined,
    conversation: describeConversation(context, context.names.get(record.handle)),
  }
}

/** After an undo the last message is an old one, and has been the last only since then. */
function lastSince({ last, rewoundAt = 0 }: Ending): number {
  return Math.max(last?.at ?? Infinity, rewoundAt)
}

function isBeforePrompt(ending: Ending, pane: LivePane | undefined): boolean {
  return lastSince(ending) < (pane?.watcher?.promptedAt ?? 0)
}

function isOfLastTurn(ending: Ending, { restedAt }: LivePane): boolean {
  return lastSince(ending) > restedAt
}

async function onceWritten(pane: LivePane | undefined, read: () => Promise<Ending>): Promise<Ending> {
  if (pane?.state !== 'idle' || pane.turns === 0) return read()
  const { since } = pane
  await sleep(Math.max(0, since + WRITTEN_AFTER_MS.usual - Date.now()))
  for (; ; await sleep(LOOK_AGAIN_MS)) {
    const ending = await read()
    const hasEnded = ending.last?.by === 'agent' || ending.failure !== undefined
    if ((hasEnded && isOfLastTurn(ending, pane)) || Date.now() > since + WRITTEN_AFTER_MS.most) return ending
  }
}

function whyNone({ last, failure }: Ending, pane: LivePane | undefined): string {
  if (pane?.state === 'working')
    return `is still working. \`callsign wait ${pane.id} --state idle,blocked\` waits for it.`
  const look = pane ? ` \`callsign capture ${pane.id}\` shows its screen.` : ''
  if (pane?.state === 'blocked') return `is waiting for an answer, and has not replied.${look}`
  if (failure !== undefined)
    return `has not replied to its last prompt. Its turn ended with: ${toTitle(failure) ?? 'an error'}`
  return last ? `has not replied to its last prompt.${look}` : `has no messages in its agent's store.${look}`
}
