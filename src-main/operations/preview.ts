import { describeConversation } from '../workspace/views.ts'
import type { Operation } from './operation.ts'
import { savedConversation } from './outside.ts'

const CATCH_UP_MS = 200

export const preview: Operation<'preview'> = async (context, { target, query = '', from }) => {
  const { handle, provider, sessionId } = await savedConversation(context, target)
  if (!context.history.state.indexing) await context.history.catchUp(CATCH_UP_MS, false)
  const messages = await context.history.thread.ask((calls) => calls.preview({ provider, sessionId }, query, from))
  return { conversation: describeConversation(context, context.names.get(handle)), ...messages }
}
