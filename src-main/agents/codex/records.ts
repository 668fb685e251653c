import { z } from 'zod'
import type { Said } from '../../../src-shared/history.ts'
import { recordTime } from '../json-lines.ts'

const sessionMeta = z.object({
  type: z.literal('session_meta'),
  timestamp: recordTime.optional().catch(undefined),
  payload: z.object({
    id: z.string(),
    cwd: z.string(),
    source: z.unknown().optional(),
    thread_source: z.string().nullish(),
    forked_from_id: z.string().nullish(),
    parent_thread_id: z.string().nullish(),
  }),
})

const content = z
  .array(z.object({ text: z.string().optional() }))
  .transform((parts) => parts.flatMap(({ text }) => text ?? []).join(' '))
/** A `message` from the user is not among these, since Codex adds its own instructions to it. */
const message = z.object({
  timestamp: recordTime.optional().catch(undefined),
  payload: z.discriminatedUnion('type', [
    z.object({ type: z.enum(['user_message', 'agent_message']), message: z.string() }),
    z.object({
      type: z.literal('item_completed'),
      item: z.object({ type: z.enum(['UserMessage', 'AgentMessage']), content }),
    }),
    z.object({ type: z.literal('message'), role: z.literal('assistant'), content }),
  ]),
})

export interface Meta {
  cwd: string
  at?: number
  forkedFrom?: string
  /** The conversation that a sub-agent or a side chat belongs to. */
  parent?: string
  isNested: boolean
}

export function metaIn(record: unknown): Meta | undefined {
  const { payload: meta, timestamp: at } = sessionMeta.safeParse(record).data ?? {}
  if (!meta) return undefined
  const forkedFrom = meta.forked_from_id ?? undefined
  const owner = meta.parent_thread_id ?? (meta.thread_source === 'tui_side_chat' ? forkedFrom : undefined)
  const parent = owner && owner !== meta.id ? owner : undefined
  const isSubagent = typeof meta.source === 'object' && meta.source !== null && 'subagent' in meta.source
  return { cwd: meta.cwd, at, forkedFrom, parent, isNested: parent !== undefined || isSubagent }
}

export function saidIn(record: unknown): Said | undefined {
  const { payload, timestamp: at } = message.safeParse(record).data ?? {}
  if (!payload) return undefined
  if (payload.type === 'message') return { by: 'agent', text: payload.content, at }
  const [type, text] = 'item' in payload ? [payload.item.type, payload.item.content] : [payload.type, payload.message]
  return { by: /^user/i.test(type) ? 'user' : 'agent', text, at }
}
