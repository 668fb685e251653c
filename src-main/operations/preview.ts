import { describeConversation } from '../panes/views.ts'
import type { Operation } from './operation.ts'
import { savedConversation } from './outside.ts'

const CATCH_UP_MS = 200

export const preview: Operation<'preview'> = async (context, { target, query = '', from }) => {
  const record = await savedConversation(context, target)
  if (!context.history.state.indexing) await context.history.catchUp(CATCH_UP_MS, false)
  const { indexing } = context.history.state
  const messages = await context.history.preview(record, query, from)
  // A log that cannot be read is not an empty one, and reading it gives the cause.
  if (messages.total === 0 && !indexing) await context.history.ending(record)
  const conversation = describeConversation(context, context.names.get(record.handle))
  return { conversation, ...messages, indexing: indexing || undefined }
}
