import { stripVTControlCharacters } from 'node:util'
import { z } from 'zod'
import type { ChatItem } from '../../../../src-shared/chat.ts'
import type { ItemList, ItemSink } from '../../../conversations/chat/item-list.ts'
import { NOTICES, promptItem, type WholeItem } from '../../../conversations/chat/items.ts'
import { recordTime } from '../../logs/json-lines.ts'
import { asTyped } from '../transcripts.ts'
import { tasksAfterCall, tasksAfterResult, type Tasks } from './todos.ts'
import { callOf, diffsIn } from './tools.ts'

/* Claude Code's stream and its transcript hold the same records, but for the spelling of a few fields. */

const text = z.string().optional()
const flag = z.boolean().optional()
const block = z.object({
  type: z.string(),
  text,
  thinking: text,
  id: text,
  name: text,
  input: z.record(z.string(), z.unknown()).optional().catch(undefined),
  tool_use_id: text,
  content: z
    .union([z.string(), z.array(z.object({ text }))])
    .optional()
    .catch(undefined),
  is_error: flag,
  source: z.object({ media_type: z.string(), data: z.string() }).optional().catch(undefined),
})
const content = z.union([z.array(block), z.string().transform((said): Block[] => [{ type: 'text', text: said }])])
const origin = z.object({ kind: z.string() }).nullish()
const decision = z.object({ decision: z.string() }).optional()
const record = z.object({
  type: z.string(),
  subtype: text,
  uuid: z.string(),
  timestamp: recordTime.optional().catch(undefined),
  origin,
  message: z.object({ id: text, model: text, content }).optional().catch(undefined),
  content: text.catch(undefined),
  attachment: z
    .object({ type: z.literal('queued_command'), prompt: content, source_uuid: text, origin })
    .optional()
    .catch(undefined),
  apiBlockIndex: z.number().optional(),
  parent_tool_use_id: text.nullable(),
  isMeta: flag,
  isSidechain: flag,
  isSynthetic: flag,
  isCompactSummary: flag,
  isApiErrorMessage: flag,
  is_api_error_message: flag,
  toolUseResult: z.unknown().optional(),
  tool_use_result: z.unknown().optional(),
  permissionDecision: decision.catch(undefined),
  tool_result_meta: z
    .array(z.object({ permission_decision: decision }))
    .optional()
    .catch(undefined),
})
const result = z.object({ isAsync: flag, persistedOutputPath: text, plan: text.nullable() })

type Block = z.infer<typeof block>
type AnyRecord = z.infer<typeof record>

const tagged = (tag: string, said: string): string | undefined => new RegExp(`<${tag}>([^]*?)</${tag}>`).exec(said)?.[1]
const textOf = (body: Block['content'] = ''): string =>
  typeof body === 'string' ? body : body.flatMap((part) => part.text ?? []).join('\n')

export const blockId = (messageId: string, index: number): string => `${messageId}:${index}`

/** Turns Claude Code's records into items. */
export class ClaudeItems {
  readonly #list: ItemList
  tasks: Tasks

  constructor(list: ItemList, tasks: Tasks = []) {
    this.#list = list
    this.tasks = tasks
  }

  /** `streamedAs` is the id under which its text has been streamed, or null for a live record that was not. */
  take(raw: unknown, streamedAs?: string | null): void {
    const { data } = record.safeParse(raw)
    if (!data || data.isSidechain || data.isMeta || data.isSynthetic || data.isCompactSummary) return
    const { type, subtype, uuid: id, timestamp: at, message, attachment, parent_tool_use_id: parent } = data
    const items = parent ? this.#list.stepsOf(parent) : this.#list
    if (subtype === 'compact_boundary') items.put({ id, type: 'notice', text: NOTICES.compacted, at })
    if (subtype === 'local_command') this.#takeSaid(items, data, [{ type: 'text', text: data.content }])
    if (attachment)
      this.#takeSaid(
        items,
        { ...data, uuid: attachment.source_uuid ?? id, origin: attachment.origin },
        attachment.prompt,
      )
    if (type === 'user' && message && !parent) this.#takeSaid(items, data, message.content)
    for (const [index, one] of message?.content.entries() ?? []) {
      if (one.type === 'tool_result') this.#takeResult(items, data, one)
      else if (type === 'assistant') this.#takeAnswer(items, data, one, index, streamedAs)
    }
  }

  /** A sub-agent that ran in the background has ended. */
  finish(toolUseId: string, status: string | undefined, report: string | undefined): void {
    const item = this.#list.get(toolUseId)
    if (item?.tool?.kind !== 'agent') return
    const failure = status === 'completed' ? undefined : status === 'failed' ? 'failed' : 'interrupted'
    this.#list.put({ ...item, text: report ?? item.text, unfinished: undefined, failure })
  }

  #takeSaid(items: ItemSink, { uuid: id, timestamp: at, origin: from }: AnyRecord, blocks: Block[]): void {
    const texts = blocks.flatMap((one) => one.text ?? [])
    const [first = ''] = texts
    if (first.startsWith('<task-notification>'))
      return this.finish(tagged('tool-use-id', first) ?? '', tagged('status', first), tagged('result', first))
    if ((from?.kind ?? 'human') !== 'human') return
    if (first.startsWith('[Request interrupted'))
      return items.put({ id, type: 'notice', text: NOTICES.interrupted, at })
    const printed = /^<(?:local-command|bash)-std(?:out|err)>/.test(first)
      ? stripVTControlCharacters(first.replace(/<\/?(local-command|bash)-std(out|err)>/g, '')).trim()
      : undefined
    if (printed) return items.put({ id, type: 'notice', text: printed, at })
    const command = first.startsWith('<command-name>')
      ? [`${tagged('command-name', first)} ${tagged('command-args', first) ?? ''}`.trim()]
      : first.startsWith('<bash-input>') && [`!${tagged('bash-input', first)}`]
    const typed = command || texts.flatMap(asTyped)
    const images = blocks.flatMap(({ source }) => (source ? `data:${source.media_type};base64,${source.data}` : []))
    if (typed.length + images.length > 0) items.put(promptItem(id, typed.join('\n\n'), images, at))
  }

  #takeAnswer(items: ItemSink, data: AnyRecord, one: Block, index: number, streamedAs?: string | null): void {
    const { uuid, timestamp: at, message, apiBlockIndex } = data
    if (one.type === 'tool_use') return this.#takeCall(items, one, at)
    const said = one.text ?? one.thinking
    const saved = apiBlockIndex === undefined ? undefined : blockId(message?.id ?? uuid, apiBlockIndex + index)
    const id = streamedAs ?? saved ?? (index === 0 ? uuid : blockId(uuid, index))
    if (!said?.trim()) return
    if (data.isApiErrorMessage || data.is_api_error_message)
      return items.put({ id: uuid, type: 'error', text: said, at })
    if (message?.model !== '<synthetic>')
      return items.put({ id, type: one.type === 'thinking' ? 'thinking' : 'reply', text: said, at })
    // Live, this is what a command printed. In a transcript it is filler.
    if (streamedAs !== undefined) items.put({ id: uuid, type: 'notice', text: said, at })
  }

  #takeCall(items: ItemSink, { id = '', name = '', input = {} }: Block, at: number | undefined): void {
    // A compaction repeats earlier records.
    if (items.get(id)) return
    const tasks = items === this.#list ? tasksAfterCall(this.tasks, name, input) : undefined
    items.put(
      tasks ? this.#todos(id, tasks) : { id, type: 'tool', text: '', at, unfinished: true, tool: callOf(name, input) },
    )
  }

  #takeResult(items: ItemSink, data: AnyRecord, { tool_use_id: id = '', content: body, is_error }: Block): void {
    const { tool, ...item } = items.get(id) ?? ({} as Partial<WholeItem>)
    if (!tool) return
    const details = data.toolUseResult ?? data.tool_use_result
    const { isAsync, persistedOutputPath: outputFile, plan } = result.safeParse(details).data ?? {}
    const tasks = items === this.#list ? tasksAfterResult(this.tasks, tool.name, details) : undefined
    if (tasks) return items.put(this.#todos(id, tasks))
    if (plan && tool.name === 'ExitPlanMode') return items.put({ id, type: 'plan', text: plan, at: item.at })
    if (isAsync) return
    const isDenied = (data.permissionDecision ?? data.tool_result_meta?.[0]?.permission_decision)?.decision === 'reject'
    const diffs = tool.kind === 'edit' ? diffsIn(details) : undefined
    const output = textOf(body).replace(/<\/?(tool_use_error|persisted-output)>\n?/g, '')
    items.put({
      ...item,
      id,
      type: 'tool',
      text: diffs ? '' : output,
      tool: diffs ? { ...tool, diffs } : tool,
      unfinished: undefined,
      failure: isDenied ? 'denied' : is_error ? 'failed' : undefined,
      outputFile,
    })
  }

  #todos(id: string, tasks: Tasks): ChatItem {
    this.tasks = tasks
    return { id, type: 'todos', text: '', todos: tasks.map(({ id: _id, ...todo }) => todo) }
  }
}
