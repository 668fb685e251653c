import { CallsignError, toFailure } from '../../src-shared/errors.ts'
import { isAgentKind, KIND_LABELS, type AgentKind, type PaneKind } from '../../src-shared/kinds.ts'
import { hasEnded } from '../../src-shared/model.ts'
import type { SavedConversation } from '../conversations/authority.ts'
import { holderOf } from '../panes/holding.ts'
import type { Records } from '../panes/records.ts'
import { requireSaved } from '../sessions/launch/launch-plan.ts'
import { withConfig, type Environment } from '../system/environment.ts'
import type { Context } from './operation.ts'

export function refuseIfOpen(context: Context, kind: PaneKind, sessionId: string | undefined): void {
  if (sessionId === undefined || !isAgentKind(kind)) return
  const isOwn = context.names.findSession(kind, sessionId) !== undefined
  const paneId =
    holderOf(context, kind, sessionId)?.id ?? (isOwn ? context.supervisor.launches.paneShowing(sessionId) : undefined)
  if (paneId === undefined) return
  const verb = hasEnded(context.views.pane(paneId).state) ? `start ${paneId}` : `send ${paneId} TEXT`
  const message = `That conversation is already open in pane ${paneId}. \`callsign ${verb}\` goes on with it there.`
  throw new CallsignError('ALREADY_OPEN', message, { paneId })
}

/** Looks in the caller's store, then in the one where the conversation was last seen, and gives the environment that found it. */
export async function findResumable(
  records: Context,
  kind: PaneKind,
  sessionId: string | undefined,
  callers: Environment,
): Promise<{ saved?: SavedConversation; env: Environment }> {
  if (sessionId === undefined) return { env: callers }
  if (!isAgentKind(kind)) throw new CallsignError('INVALID_INPUT', 'A shell has no conversation to resume.')
  refuseIfOpen(records, kind, sessionId)
  const find = async (env: Environment): ReturnType<typeof findResumable> => {
    return { saved: await requireSaved(kind, sessionId, env), env }
  }
  const known = records.names.findSession(kind, sessionId)
  try {
    return await find(callers).catch((error: unknown) =>
      known ? find(withConfig(callers, known.setup.env)) : Promise.reject(error),
    )
  } catch (error) {
    const { code, message } = toFailure(error)
    throw code === 'UNKNOWN_SESSION' ? new CallsignError(code, message + whyNot(records, kind, sessionId)) : error
  }
}

function whyNot({ names }: Records, kind: AgentKind, sessionId: string): string {
  const known = names.withSessionId(sessionId)
  const own = known.find(({ agent }) => agent === kind)
  if (own?.presence === 'archived') return ` It is archived: \`${kind} unarchive ${sessionId}\` brings it back.`
  if (own?.presence === 'gone') return ' Its log has been deleted, and only its name is left.'
  const other = own ? undefined : known[0]?.agent
  if (other) return ` It is ${KIND_LABELS[other]}'s: use \`callsign spawn ${other} --resume ${sessionId}\`.`
  return own ? '' : ' Nor is that the name of one. `callsign history` searches them all, by earlier names too.'
}
