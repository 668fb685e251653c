import { CallsignError } from '../../src-shared/errors.ts'
import { describeConversation } from '../workspace/views.ts'
import type { Operation } from './operation.ts'
import { anyTarget } from './outside.ts'

const CATCH_UP_MS = 200

export const preview: Operation<'preview'> = async (context, { target, query = '', from }) => {
  const found = await anyTarget(context, target)
  const handle = 'closed' in found ? found.closed.handle : found.pane.handle
  const { provider, sessionId } = (handle === undefined ? undefined : context.names.find(handle)) ?? {}
  if (handle === undefined || provider === undefined || sessionId === undefined) {
    throw new CallsignError(
      'NOT_FOUND',
      `"${target}" has no saved conversation. \`callsign capture\` shows its screen.`,
    )
  }
  if (!context.history.state.indexing) await context.history.catchUp(CATCH_UP_MS, false)
  const messages = await context.history.thread.ask((calls) => calls.preview({ provider, sessionId }, query, from))
  return { conversation: describeConversation(context, context.names.get(handle)), ...messages }
}
