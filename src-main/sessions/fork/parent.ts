import { CallsignError } from '../../../src-shared/errors.ts'
import { KIND_LABELS } from '../../../src-shared/kinds.ts'
import type { ConversationRecord } from '../../conversations/conversations.ts'
import type { History } from '../../conversations/history/history.ts'
import { agentIn, type AgentContent } from '../../panes/content.ts'
import type { PaneSessions } from '../../panes/pane-sessions.ts'
import type { Records } from '../../panes/records.ts'
import type { Session } from '../../panes/session.ts'
import type { Targets } from '../../panes/targets.ts'
import { onceWritten } from '../../panes/written-ending.ts'

export interface ParentScope {
  history: History
  records: Records
  sessions: PaneSessions
  targets: Targets
}

/** A saved conversation that another is to carry on from. */
export interface Parent {
  conversation: ConversationRecord
  sessionId: string
  folder: string
  /** How its agent is run, or last was. */
  content: AgentContent
  /** While it is open. */
  session?: Session
}

function nothingSaved(title: string, why: string, paneId: string | undefined): CallsignError {
  return new CallsignError('UNKNOWN_SESSION', `"${title}" has no saved turn to carry on from. ${why}`, { paneId })
}

async function parentOf({ records, sessions, targets }: ParentScope, target: string): Promise<Parent> {
  const found = await targets.any(target)
  if ('closed' in found) {
    const { agent, setup, sessionId = '', directory: folder = '' } = found.closed
    return { conversation: found.closed, sessionId, folder, content: { type: 'agent', agent, ...setup } }
  }
  const session = sessions.get(found.pane.id)
  await session.flush()
  const { id: paneId, title, handle, sessionId, sessionUnknown = '', cwd: folder } = targets.pane(session.paneId)
  const content = agentIn(records.panes.get(paneId).content)
  if (!content || handle === undefined) {
    const message = `"${title}" is not an agent that Callsign follows, so it has no conversation to carry on from.`
    throw new CallsignError('UNSUPPORTED', message, { paneId })
  }
  if (sessionId === undefined) throw nothingSaved(title, sessionUnknown, paneId)
  return { conversation: records.names.get(handle), sessionId, folder, content, session }
}

/** Open or closed. It resolves once the agent has saved a turn that has just ended. */
export async function findParent(scope: ParentScope, target: string): Promise<Parent> {
  const parent = await parentOf(scope, target)
  const { conversation, session } = parent
  const { agent, name, presence } = conversation
  if (presence === 'gone') throw nothingSaved(name.text, 'Its log has been deleted.', session?.paneId)
  const { last } = await onceWritten(session, () => scope.history.ending(conversation))
  if (!last) throw nothingSaved(name.text, `${KIND_LABELS[agent]} has no prompt of it.`, session?.paneId)
  return parent
}
