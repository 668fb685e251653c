import { toTitle } from '../../src-shared/automatic-names.ts'
import { CallsignError } from '../../src-shared/errors.ts'
import { isInTurn } from '../../src-shared/model.ts'
import { MAX_MESSAGE_LENGTH } from '../conversations/history/agent-history.ts'
import type { Ending } from '../conversations/history/thread-calls.ts'
import type { Session } from '../panes/session.ts'
import { describeConversation } from '../panes/views.ts'
import { isOfLastTurn, lastSince, onceWritten } from '../panes/written-ending.ts'
import type { Operation } from './operation.ts'

export const reply: Operation<'reply', 'history' | 'records' | 'sessions' | 'targets'> = async (
  { history, records, sessions, targets },
  { target },
) => {
  const record = await targets.savedConversation(target)
  const paneId = records.panes.holding(record.handle)?.id
  const session = paneId === undefined ? undefined : sessions.get(paneId)
  const whyUntracked = session?.isRunning && session.status.whyUntracked
  if (whyUntracked)
    throw new CallsignError('NOT_FOUND', `${whyUntracked} \`callsign capture ${paneId}\` shows its screen.`)

  const ending = await onceWritten(session, () => history.ending(record))
  const { last, failure } = ending
  const isUnfinished = session !== undefined && isInTurn(session.state)
  if (last?.by !== 'agent' || isBeforePrompt(ending, session) || (isUnfinished && !isOfLastTurn(ending, session))) {
    throw new CallsignError('NO_REPLY', `"${record.name.text}" ${whyNone(ending, session)}`, { paneId })
  }
  return {
    text: last.text,
    truncated: last.text.length >= MAX_MESSAGE_LENGTH || undefined,
    unfinished: isUnfinished || failure !== undefined || undefined,
    conversation: describeConversation(records, records.names.get(record.handle)),
  }
}

function isBeforePrompt(ending: Ending, session: Session | undefined): boolean {
  return lastSince(ending) < (session?.status.promptedAt ?? 0)
}

function whyNone({ last, failure }: Ending, session: Session | undefined): string {
  if (session?.state === 'working')
    return `is still working. \`callsign wait ${session.paneId} --state idle,blocked\` waits for it.`
  const look = session ? ` \`callsign capture ${session.paneId}\` shows its screen.` : ''
  if (session?.state === 'blocked') return `is waiting for an answer, and has not replied.${look}`
  if (failure !== undefined)
    return `has not replied to its last prompt. Its turn ended with: ${toTitle(failure) ?? 'an error'}`
  return last ? `has not replied to its last prompt.${look}` : `has no messages in its agent's store.${look}`
}
