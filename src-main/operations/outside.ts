import { CallsignError, toFailure } from '../../src-shared/errors.ts'
import { AGENT_KINDS } from '../../src-shared/kinds.ts'
import { ADAPTERS } from '../agents/adapters.ts'
import type { ConversationRecord } from '../conversations/conversations.ts'
import { resolveTarget, type Target } from '../panes/targets.ts'
import { userEnvironment } from '../system/environment.ts'
import { scopeOf, type Context } from './operation.ts'

/** Undefined for an unknown target, and for an imported name whose conversation has not been looked up yet. */
function describedTarget(context: Context, target: string): Target | undefined {
  try {
    const found = resolveTarget(scopeOf(context), target)
    return 'pane' in found || found.closed.directory !== undefined ? found : undefined
  } catch (error) {
    if (toFailure(error).code !== 'NOT_FOUND') throw error
    return undefined
  }
}

/** As `resolveTarget`, and the id of a conversation that was made outside Callsign finds it in its agent's store. */
export async function anyTarget(context: Context, target: string): Promise<Target> {
  const known = describedTarget(context, target)
  if (known) return known
  await context.environmentKnown
  for (const kind of AGENT_KINDS) {
    const saved = await ADAPTERS[kind].findSaved(target, userEnvironment(process.env)).catch(() => undefined)
    if (saved?.sessionId !== target) continue
    const { handle } = context.store.transact(() => context.names.observe(kind, saved, ''))
    await context.naming.incoming.check(handle)
  }
  return resolveTarget(scopeOf(context), target)
}

/** For what reads a conversation's log, open or closed. */
export async function savedConversation(
  context: Context,
  target: string,
): Promise<ConversationRecord & { sessionId: string }> {
  const found = await anyTarget(context, target)
  const handle = 'closed' in found ? found.closed.handle : found.pane.handle
  const record = handle === undefined ? undefined : context.names.find(handle)
  if (record?.sessionId !== undefined) return { ...record, sessionId: record.sessionId }
  const why = 'pane' in found ? (found.pane.sessionUnknown ?? 'It is not an agent that Callsign follows.') : ''
  throw new CallsignError(
    'NOT_FOUND',
    `"${target}" has no saved conversation. ${why} \`callsign capture\` shows its screen.`,
  )
}
