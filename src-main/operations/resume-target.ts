import type { InputOf } from '../../src-shared/contract/operations.ts'
import { CallsignError } from '../../src-shared/errors.ts'
import { isAgentKind, isPaneKind, KIND_LABELS, type AgentKind } from '../../src-shared/kinds.ts'
import { hasEnded, type Pane } from '../../src-shared/model.ts'
import { resolvePreferring, type Target } from '../panes/targets.ts'
import { scopeOf, type Context } from './operation.ts'
import { anyTarget } from './outside.ts'

/** Turns `resume`, which can be any target, into a session id, and with it the kind if none was given. */
export async function resolveResume(
  context: Context,
  { kind, resume }: InputOf<'spawn'>,
): Promise<{ kind: string; resume?: string }> {
  if (resume === undefined) {
    if (kind === undefined) throw new CallsignError('INVALID_INPUT', 'Give a `kind`, or a conversation to `resume`.')
    return { kind }
  }
  if (kind !== undefined && !(isPaneKind(kind) && isAgentKind(kind))) return { kind, resume }
  const isWanted = (target: Target): boolean => {
    if ('pane' in target) return target.pane.kind === (kind ?? target.pane.kind) && target.pane.handle !== undefined
    return target.closed.agent === (kind ?? target.closed.agent) && target.closed.presence !== 'gone'
  }
  const known = resolvePreferring(scopeOf(context), resume, isWanted)
  // An id that Callsign has not met may still be in the agent's store.
  if (!known && kind !== undefined) return { kind, resume }
  const found = conversationIn(context, known ?? (await anyTarget(context, resume)))
  return { kind: kind ?? found.agent, resume: found.sessionId }
}

function conversationIn(context: Context, target: Target): { agent: AgentKind; sessionId?: string } {
  if ('closed' in target) return target.closed
  const { id, title, kind, sessionId, sessionUnknown = 'It is not an agent that Callsign follows.' } = target.pane
  if (isAgentKind(kind) && sessionId !== undefined) return { agent: kind, sessionId }
  const message = `"${title}" has no session id, so it cannot be resumed. ${sessionUnknown} ${wayOut(context, target.pane)}`
  throw new CallsignError('UNKNOWN_SESSION', message, { paneId: id })
}

function wayOut({ supervisor }: Context, { id, kind, state, untracked }: Pane): string {
  if (supervisor.pane(id).sessionIsGone) return `\`callsign spawn ${kind}\` begins a new conversation.`
  const now =
    hasEnded(state) || state === 'asleep'
      ? `\`callsign start ${id}\` starts its pane again, under the same name.`
      : `It is still open: \`callsign send ${id} TEXT\` goes on with it.`
  return untracked
    ? `${now} What ${KIND_LABELS[kind]} has saved is in \`callsign history\`, with ids that resume.`
    : now
}
