import { CallsignError, messageOf } from '../../src-shared/errors.ts'
import { KIND_LABELS, type AgentKind } from '../../src-shared/kinds.ts'
import type { SavedConversation } from '../conversations/authority.ts'
import type { Environment } from '../system/environment.ts'
import { ADAPTERS } from './adapters.ts'

/** Refuses an id that the agent would not resume. */
export async function requireSaved(agent: AgentKind, sessionId: string, env: Environment): Promise<SavedConversation> {
  const label = KIND_LABELS[agent]
  const saved = await ADAPTERS[agent].identity?.findSaved(sessionId, env).catch((error: unknown) => {
    throw new CallsignError('STORE_FAILED', `${label}'s conversations cannot be read. ${messageOf(error)}`)
  })
  if (saved?.sessionId === sessionId) return saved
  throw new CallsignError('UNKNOWN_SESSION', `${label} has no saved conversation with the id ${sessionId}.`)
}
