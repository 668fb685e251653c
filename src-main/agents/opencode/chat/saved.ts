import type Database from 'better-sqlite3'
import { parseJson } from '../../../../src-shared/json.ts'
import type { ItemList } from '../../../conversations/chat/item-list.ts'
import { MAX_LINE_BYTES } from '../../logs/json-lines.ts'
import { authorOf, endingOf, itemOf, messageInfo, messagePart } from './parts.ts'

/** A prompt's `summary` is its diffs, which can be huge. */
const MESSAGES = `
  SELECT id, json_remove(data, '$.summary.diffs') AS data FROM message
  WHERE session_id = ? AND json_valid(data) ORDER BY time_created, id`
const PARTS = `SELECT id, data FROM part WHERE message_id = ? AND octet_length(data) <= ${MAX_LINE_BYTES} ORDER BY id`

type Row = { id: string; data: string }

/** Up to the message that an undo has marked. */
export function readSavedItems(
  db: Database.Database,
  sessionId: string,
  undoneFrom: string | null | undefined,
  items: ItemList,
): void {
  const parts = db.prepare<[string], Row>(PARTS)
  for (const { id: messageId, data } of db.prepare<[string], Row>(MESSAGES).all(sessionId)) {
    if (messageId === undoneFrom) return
    const { data: info } = messageInfo.safeParse(parseJson(data))
    if (!info) continue
    const at = info.time?.created
    for (const row of parts.iterate(messageId)) {
      const { data: part } = messagePart.safeParse(Object.assign({ id: row.id }, parseJson(row.data)))
      const item = part && itemOf(part, authorOf(info), messageId, at, items.get(messageId))
      if (item) items.put(item)
    }
    if (info.error) items.put(endingOf(messageId, info.error, at))
  }
}
