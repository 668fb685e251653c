import { isDeepStrictEqual } from 'node:util'
import { CallsignError } from '../../src-shared/errors.ts'
import type { Pane } from '../../src-shared/model.ts'
import type { Subject } from '../worktrees/review/diff.ts'
import type { GitScope } from '../worktrees/origin.ts'
import { listingOf } from '../worktrees/review/listing.ts'
import { placeComments } from '../worktrees/review/place-comments.ts'
import { promptFor } from '../worktrees/review/prompt.ts'
import { subjectAt } from '../worktrees/review/subject.ts'
import type { Needs, Operation } from './operation.ts'

type Member = 'sessions' | 'targets' | 'views' | keyof GitScope

/** How long an agent has to become ready. Once the prompt is typed, a chat may take it only at the end of a long step. */
const READY_LIMIT_MS = 60_000

/** The checkouts whose comments are on their way. */
const sending = new Set<string>()

export const sendComments: Operation<'sendComments', Member> = async (context, { cwd, target }) => {
  const agent = requireAgent(context.targets.pane(target))
  const subject = await subjectAt(context, { cwd })
  const root = subject.checkout.path
  if (sending.has(root)) throw new CallsignError('CONFLICT', 'These comments are being sent already.')
  sending.add(root)
  return { sent: await sendTo(context, agent, subject).finally(() => sending.delete(root)) }
}

/** A shell would run the prompt. */
function requireAgent(pane: Pane): Pane {
  if (pane.kind !== 'shell') return pane
  throw new CallsignError('UNSUPPORTED', `"${pane.title}" is not an agent. The comments were kept.`, {
    paneId: pane.id,
  })
}

async function sendTo(context: Needs<Member>, { id, title, cwd }: Pane, subject: Subject): Promise<number> {
  const { store, reviewNotes } = context.records
  const root = subject.checkout.path
  const comments = reviewNotes.comments(root)
  if (comments.length === 0) return 0
  const text = promptFor(await placeComments(await listingOf(subject), comments), cwd === root ? undefined : root)
  const session = await context.sessions.awake(id)
  requireAgent(context.views.pane(id))

  // One that has been written or edited meanwhile has not been sent.
  const onSubmitted = (): void =>
    store.transact(() => {
      for (const comment of reviewNotes.comments(root))
        if (comments.some((sent) => isDeepStrictEqual(sent, comment))) reviewNotes.deleteComment(root, comment.id)
    })
  const patience = new AbortController()
  const late = new CallsignError('TIMEOUT', `"${title}" did not become ready. The comments were kept.`, { paneId: id })
  const timer = setTimeout(() => patience.abort(late), READY_LIMIT_MS).unref()
  const onTyped = (): void => clearTimeout(timer)
  // Not the client's signal: if its window were reloaded, the agent would have the comments and the pane would keep them.
  await session.submit({ text, wait: false, patient: false, onTyped, onSubmitted }, patience.signal).finally(onTyped)
  return comments.length
}
