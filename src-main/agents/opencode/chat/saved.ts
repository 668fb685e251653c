import type Database from 'better-sqlite3'
import { parseJson } from '../../../../src-shared/json.ts'
import type { ItemSink } from '../../../conversations/chat/item-list.ts'
import { MAX_LINE_BYTES } from '../../logs/json-lines.ts'
import { authorOf, endingOf, itemOf, messageInfo, messagePart } from './parts.ts'

/** A prompt's `summary` is its diffs, which can be huge. */
const MESSAGE = "SELECT json_remove(data, '$.summary.diffs') FROM message WHERE id = ? AND json_valid(data)"
const PARTS = `SELECT id, data FROM part WHERE message_id = ? AND octet_length(data) <= ${MAX_LINE_BYTES} ORDER BY id`

type Row = { id: string; data: string }

/** Returns each sub-agent's session, with the item that began it. */
export function readSavedItems(
  db: Database.Database,
  messageIds: string[],
  items: ItemSink,
): [sessionId: string, itemId: string][] {
  const subAgents: [string, string][] = []
  const [message, parts] = [db.prepare<[string], string>(MESSAGE).pluck(), db.prepare<[string], Row>(PARTS)]
  for (const messageId of messageIds) {
    const { data: info } = messageInfo.safeParse(parseJson(message.get(messageId) ?? ''))
    if (!info) continue
    const at = info.time?.created
    for (const row of parts.iterate(messageId)) {
      const { data: part } = messagePart.safeParse(Object.assign({ id: row.id }, parseJson(row.data)))
      const item = part && itemOf(part, authorOf(info), messageId, at, items.get(messageId))
      if (item) items.put(item)
      const child = part?.state?.metadata['sessionId']
      if (item && typeof child === 'string') subAgents.push([child, item.id])
    }
    if (info.error) items.put(endingOf(messageId, info.error, at))
  }
  return subAgents
}
