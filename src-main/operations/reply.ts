import { setTimeout as sleep } from 'node:timers/promises'
import { CallsignError } from '../../src-shared/errors.ts'
import type { Said } from '../../src-shared/history.ts'
import { isInTurn } from '../../src-shared/model.ts'
import { MAX_SAID_LENGTH } from '../agents/store.ts'
import type { LivePane } from '../panes/live-pane.ts'
import { describeConversation } from '../workspace/views.ts'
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

  const last = await onceWritten(pane, () => context.history.lastSaid(record))
  const isUnfinished = pane !== undefined && isInTurn(pane.state)
  if (last?.by !== 'agent' || isBeforePrompt(last, pane) || (isUnfinished && !isOfLastTurn(last, pane))) {
    throw new CallsignError('NO_REPLY', `"${record.name.text}" ${whyNone(last, pane)}`, { paneId: pane?.id })
  }
  return {
    text: last.text,
    truncated: last.text.length >= MAX_SAID_LENGTH || undefined,
    unfinished: isUnfinished || undefined,
    conversation: describeConversation(context, context.names.get(record.handle)),
  }
}

function isBeforePrompt({ at = Infinity }: Said, pane: LivePane | undefined): boolean {
  return at < (pane?.watcher?.promptedAt ?? 0)
}

function isOfLastTurn({ at = Infinity }: Said, { restedAt }: LivePane): boolean {
  return at > restedAt
}

async function onceWritten(
  pane: LivePane | undefined,
  read: () => Promise<Said | undefined>,
): Promise<Said | undefined> {
  if (pane?.state !== 'idle' || pane.turns === 0) return read()
  const { since } = pane
  await sleep(Math.max(0, since + WRITTEN_AFTER_MS.usual - Date.now()))
  for (; ; await sleep(LOOK_AGAIN_MS)) {
    const last = await read()
    if ((last?.by === 'agent' && isOfLastTurn(last, pane)) || Date.now() > since + WRITTEN_AFTER_MS.most) return last
  }
}

function whyNone(last: Said | undefined, pane: LivePane | undefined): string {
  if (pane?.state === 'working')
    return `is still working. \`callsign wait ${pane.id} --state idle,blocked\` waits for it.`
  const look = pane ? ` \`callsign capture ${pane.id}\` shows its screen.` : ''
  if (pane?.state === 'blocked') return `is waiting for an answer, and has not replied.${look}`
  return last ? `has not replied to its last prompt.${look}` : `has no messages in its agent's store.${look}`
}
