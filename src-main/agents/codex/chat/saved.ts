import { z } from 'zod'
import { parseJson } from '../../../../src-shared/json.ts'
import type { ItemSink } from '../../../conversations/chat/item-list.ts'
import type { WholeItem } from '../../../conversations/chat/items.ts'
import type { LogEntry } from '../../../conversations/history/agent-history.ts'
import { logPieces, MAX_LINE_BYTES, recordTime } from '../../logs/json-lines.ts'
import { startOf } from '../../logs/log-reading.ts'
import { errorText, eventIn, messageIn } from '../records.ts'
import { endingOf, itemOf, todosOf } from './items.ts'

export const SAVED_ITEMS =
  /"(item_completed|task_started|task_complete|turn_aborted|update_plan|user_message|agent_message|thread_rolled_back)"/

const text = z.string().nullish()
const savedItem = z.looseObject({
  type: z.string(),
  command: z.array(z.string()).optional(),
  receiver_thread_ids: z.array(z.string()).optional(),
  agent_thread_id: text,
  changes: z
    .record(z.string(), z.object({ type: z.string(), unified_diff: text, content: text, move_path: text }))
    .optional(),
  content: z.array(z.looseObject({ text })).optional().catch(undefined),
})
const record = z.object({
  timestamp: recordTime.optional().catch(undefined),
  payload: z.object({
    type: z.string(),
    turn_id: text,
    item: savedItem.optional().catch(undefined),
    error: z.object({ message: errorText }).nullish().catch(undefined),
    name: text,
    arguments: text.catch(undefined),
  }),
})

/** A rollout has the same items as the app server, in other spellings. */
function asThreadItem(item: z.infer<typeof savedItem>): object {
  const { type, command = [], changes = {}, content } = item
  const isInShell = command.length === 3 && /^-l?c$/.test(command[1] ?? '')
  return {
    ...item,
    type: type.charAt(0).toLowerCase() + type.slice(1),
    text: item['text'] ?? content?.flatMap((part) => part.text ?? []).join(''),
    summary: item['summary_text'],
    content: item['raw_content'] ?? content,
    command: isInShell ? command[2] : command.join(' '),
    aggregatedOutput: item['aggregated_output'],
    agentPath: item['agent_path'],
    changes: Object.entries(changes).map(([path, kind]) => ({
      path,
      kind,
      diff: kind.unified_diff ?? kind.content ?? '',
    })),
  }
}

/** What takes a rollout's records in order. `startedBy` is told of each sub-agent's thread, with the item that began it. */
export function rolloutReader(items: ItemSink, startedBy?: Map<string, string>): (line: unknown) => void {
  let [turnId, place] = ['', 0]
  return (line) => {
    const { payload, timestamp: at } = record.safeParse(line).data ?? {}
    if (!payload) return
    const { type, item, error } = payload
    // Older versions give no id, and record only what was said.
    const id = `record ${place++}`
    turnId = payload.turn_id ?? turnId
    const said = type === 'user_message' || type === 'agent_message' ? messageIn(eventIn(line)) : undefined
    const found: WholeItem | undefined | null | false =
      (said && { id, type: said.by === 'user' ? 'prompt' : 'reply', text: said.text, at }) ||
      (type === 'item_completed' && item && itemOf({ id, ...asThreadItem(item) }, at, true)) ||
      (payload.name === 'update_plan' && todosOf(turnId, parseJson(payload.arguments ?? ''))) ||
      ((type === 'turn_aborted' || (type === 'task_complete' && error)) && endingOf(turnId, error?.message, at))
    if (!found) return
    items.put(found)
    const threads =
      found.tool?.kind === 'agent' ? [item?.receiver_thread_ids ?? [], item?.agent_thread_id ?? []].flat() : []
    for (const thread of threads) if (!startedBy?.has(thread)) startedBy?.set(thread, found.id)
  }
}

/** The last steps of a sub-agent, from its own rollout. */
export async function readSubAgent(rollout: LogEntry, steps: ItemSink): Promise<void> {
  const take = rolloutReader(steps)
  for await (const { lines } of logPieces(rollout.key, MAX_LINE_BYTES, startOf(rollout, 'end'))) {
    for (const line of lines) if (SAVED_ITEMS.test(line)) take(parseJson(line))
  }
}
