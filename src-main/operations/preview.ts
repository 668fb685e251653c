import { describeConversation } from '../panes/views.ts'
import type { Operation } from './operation.ts'

const CATCH_UP_MS = 200

export const preview: Operation<'preview', 'history' | 'records' | 'targets'> = async (
  { history, records, targets },
  { target, query = '', from },
) => {
  const record = await targets.savedConversation(target)
  if (!history.state.indexing) await history.catchUp(CATCH_UP_MS, false)
  const { indexing } = history.state
  const messages = await history.preview(record, query, from)
  // A log that cannot be read is not an empty one, and reading it gives the cause.
  if (messages.total === 0 && !indexing) await history.ending(record)
  const conversation = describeConversation(records, records.names.get(record.handle))
  return { conversation, ...messages, indexing: indexing || undefined }
}
