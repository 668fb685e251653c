import { z } from 'zod'
import type { TranscriptMessage } from '../../../src-shared/history.ts'
import { parseJson } from '../../../src-shared/json.ts'
import { recordTime } from '../logs/json-lines.ts'

const sessionMeta = z.object({
  type: z.literal('session_meta'),
  timestamp: recordTime.optional().catch(undefined),
  payload: z.object({
    id: z.string(),
    cwd: z.string(),
    source: z.unknown().optional(),
    model_provider: z.string().optional().catch(undefined),
    thread_source: z.string().nullish(),
    forked_from_id: z.string().nullish(),
    parent_thread_id: z.string().nullish(),
    history_base: z.object({ thread_id: z.string(), end_byte_offset: z.int().nonnegative() }).nullish(),
  }),
})

const content = z
  .array(z.object({ text: z.string().optional() }))
  .transform((parts) => parts.flatMap(({ text }) => text ?? []).join(' '))
const apiError = z.object({ error: z.object({ message: z.string() }) })
/** Often the API's own JSON. */
export const errorText = z.string().transform((text) => apiError.safeParse(parseJson(text)).data?.error.message ?? text)

/** A `message` from the user is not among these, since Codex adds its own instructions to it. */
const payload = z.discriminatedUnion('type', [
  z.object({ type: z.enum(['user_message', 'agent_message']), message: z.string() }),
  z.object({
    type: z.literal('item_completed'),
    item: z.object({
      type: z.enum(['UserMessage', 'AgentMessage', 'Plan']),
      content: content.optional().catch(undefined),
    }),
  }),
  z.object({ type: z.literal('message'), role: z.literal('assistant'), content }),
  z.object({
    type: z.literal('task_complete'),
    last_agent_message: z.string().nullish(),
    error: z.object({ message: errorText }).nullish(),
  }),
  z.object({ type: z.literal('thread_rolled_back'), num_turns: z.int().positive() }),
])
const event = z.object({ timestamp: recordTime.optional().catch(undefined), payload })
const envelope = z.object({ type: z.string(), payload: z.object({ type: z.unknown().optional() }) })

const directory = z.object({ cwd: z.string() })
const turnContext = z.object({ payload: directory })
const settings = z.object({ payload: z.object({ thread_settings: directory }) })

export interface Meta {
  cwd: string
  at?: number
  forkedFrom?: string
  /** The conversation that a sub-agent or a side chat belongs to. */
  parent?: string
  isNested: boolean
  provider?: string
  /** Its earlier turns are the first bytes of another rollout. */
  base?: { rolloutId: string; bytes: number }
}

export function metaIn(record: unknown): Meta | undefined {
  const { payload: meta, timestamp: at } = sessionMeta.safeParse(record).data ?? {}
  if (!meta) return undefined
  const forkedFrom = meta.forked_from_id ?? undefined
  const owner = meta.parent_thread_id ?? (meta.thread_source === 'tui_side_chat' ? forkedFrom : undefined)
  const parent = owner && owner !== meta.id ? owner : undefined
  const isSubagent = typeof meta.source === 'object' && meta.source !== null && 'subagent' in meta.source
  const base = meta.history_base
    ? { rolloutId: meta.history_base.thread_id, bytes: meta.history_base.end_byte_offset }
    : undefined
  const isNested = parent !== undefined || isSubagent
  return { cwd: meta.cwd, at, forkedFrom, parent, isNested, provider: meta.model_provider, base }
}

/** An event's own type, or else the record's. A schema that fails costs far more than this, so readers look here first. */
export function kindOf(record: unknown): unknown {
  const { data } = envelope.safeParse(record)
  return data?.payload.type ?? data?.type
}

type Event = z.infer<typeof payload> & { at?: number }

export function eventIn(record: unknown): Event | undefined {
  const { data } = event.safeParse(record)
  return data && { ...data.payload, at: data.timestamp }
}

/** What Codex showed as a prompt or a reply. */
export function messageIn(found: Event | undefined): TranscriptMessage | undefined {
  if (!found) return undefined
  const [type, text] =
    'item' in found
      ? [found.item.type, found.item.content]
      : [found.type, 'message' in found ? found.message : undefined]
  return text === undefined ? undefined : { by: /^user/i.test(type) ? 'user' : 'agent', text, at: found.at }
}

/** Where the conversation works from this record on. */
export function directoryIn(record: unknown): string | undefined {
  const kind = kindOf(record)
  if (kind === 'turn_context') return turnContext.safeParse(record).data?.payload.cwd
  if (kind !== 'thread_settings_applied') return undefined
  return settings.safeParse(record).data?.payload.thread_settings.cwd
}

/** A turn that ends with a reply, when none was read, has been recorded in some new way. */
export function fitsEmptyRollout(record: unknown): boolean {
  const kind = kindOf(record)
  if (kind === 'session_meta') return metaIn(record) !== undefined
  const end = kind === 'task_complete' ? eventIn(record) : undefined
  return kind !== undefined && !(end?.type === 'task_complete' && end.last_agent_message)
}
