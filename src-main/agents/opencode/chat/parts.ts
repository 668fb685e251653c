import { z } from 'zod'
import type { FileDiff, Todo, ToolCall } from '../../../../src-shared/chat.ts'
import { NOTICES, promptItem, type WholeItem } from '../../../conversations/chat/items.ts'
import { hunksOf, toolCall, wholeFile, type KnownTools } from '../../tool-calls.ts'

/* Its server and its database hold the same messages and parts. */

const text = z.string().optional()
const values = z.record(z.string(), z.unknown()).catch({})
export const failure = z.object({
  name: z.string(),
  data: z.object({ message: text, statusCode: z.number().optional() }).catch({}),
})
export const messageInfo = z.object({
  role: z.string(),
  /** A compaction's is `true`. */
  summary: z.unknown().optional(),
  error: failure.optional(),
  time: z.object({ created: z.number() }).optional(),
})
export const messagePart = z.object({
  id: z.string(),
  type: z.string(),
  text,
  url: text,
  synthetic: z.unknown().optional(),
  ignored: z.unknown().optional(),
  metadata: z.object({ callsign: text }).optional().catch(undefined),
  time: z.object({ start: z.number().optional(), end: z.number().optional() }).optional(),
  tool: text,
  state: z.object({ status: z.string(), input: values, output: text, error: text, metadata: values }).optional(),
})
const files = z.array(z.object({ filePath: z.string(), movePath: text, type: text, patch: text, diff: text }))
const todos = z.array(z.object({ content: z.string(), status: z.string() }))
const asked = z.array(z.object({ question: z.string() }))

export type Failure = z.infer<typeof failure>
export type Part = z.infer<typeof messagePart>
/** Whose its parts are. A summary is for the model alone. */
export type Author = 'user' | 'agent' | 'summary'

export const ABORTED = 'MessageAbortedError'

const KNOWN: KnownTools = {
  bash: ['command', 'command'],
  read: ['read', 'filePath'],
  edit: ['edit', 'filePath'],
  write: ['edit', 'filePath'],
  apply_patch: ['edit', ''],
  grep: ['search', 'pattern'],
  glob: ['search', 'pattern'],
  websearch: ['search', 'query'],
  webfetch: ['fetch', 'url'],
  task: ['agent', 'description'],
  skill: ['other', 'name'],
}
const CHANGES: Partial<Record<string, FileDiff['change']>> = { add: 'added', delete: 'deleted' }
const STATUSES: Partial<Record<string, Todo['status']>> = { in_progress: 'active', completed: 'done' }

export function authorOf({ role, summary }: z.infer<typeof messageInfo>): Author {
  return role === 'user' ? 'user' : summary === true ? 'summary' : 'agent'
}

export function diffsIn(metadata: Record<string, unknown>, path: string): FileDiff[] | undefined {
  const several = files
    .safeParse(metadata['files'])
    .data?.map(({ filePath, movePath, type = '', patch, diff }): FileDiff => {
      return {
        path: movePath ? `${filePath} → ${movePath}` : filePath,
        change: CHANGES[type] ?? 'changed',
        patch: hunksOf(patch ?? diff ?? ''),
      }
    })
  const { diff } = metadata
  return several ?? (typeof diff === 'string' ? [{ path, change: 'changed', patch: hunksOf(diff) }] : undefined)
}

export function callOf(name: string, { input, metadata }: NonNullable<Part['state']>): ToolCall {
  const questions = name === 'question' && asked.safeParse(input['questions']).data
  if (questions)
    return { kind: 'other', name: 'Question', subject: questions.map(({ question }) => question).join(' ') }
  const call = toolCall(KNOWN, name, input, name === 'bash' ? ['description'] : [])
  const { content } = input
  const written =
    name === 'write' && typeof content === 'string' ? [wholeFile(call.subject, 'added', content)] : undefined
  const diffs = call.kind === 'edit' ? (diffsIn(metadata, call.subject) ?? written) : undefined
  return diffs ? { kind: 'edit', name, subject: diffs.map(({ path }) => path).join(', '), diffs } : call
}

function toolItem({ id, tool: name = '' }: Part, state: NonNullable<Part['state']>, at: number | undefined): WholeItem {
  const { status, input, output, error, metadata } = state
  const listed = name === 'todowrite' && status !== 'error' && todos.safeParse(input['todos']).data
  if (listed) {
    const kept = listed.filter((todo) => todo.status !== 'cancelled')
    return {
      id,
      type: 'todos',
      text: '',
      todos: kept.map((todo) => ({ text: todo.content, status: STATUSES[todo.status] ?? 'pending' })),
    }
  }
  const { output: soFar, outputPath, exit } = metadata
  const tool = callOf(name, state)
  const printed = error ?? output ?? (typeof soFar === 'string' ? soFar : '')
  const how = /^The user (rejected|dismissed)/.test(error ?? '')
    ? 'denied'
    : /abort/i.test(error ?? '')
      ? 'interrupted'
      : 'failed'
  return {
    id,
    type: 'tool',
    tool,
    at,
    text:
      tool.diffs && !error
        ? ''
        : (/^<task [^]*?<task_result>\n?([^]*?)\n?<\/task_result>/.exec(printed)?.[1] ?? printed),
    unfinished: status === 'pending' || status === 'running' ? true : undefined,
    failure: status === 'error' || (typeof exit === 'number' && exit !== 0) ? how : undefined,
    outputFile: typeof outputPath === 'string' ? outputPath : undefined,
  }
}

/** A prompt is one item, under its message's id, to which each of its parts adds. `before` is that item so far. */
export function itemOf(
  part: Part,
  author: Author,
  messageId: string,
  at: number | undefined,
  before?: WholeItem,
): WholeItem | undefined {
  const { id, type, text: said = '', url, state, time } = part
  if (type === 'compaction') return { id, type: 'notice', text: NOTICES.compacted, at }
  if (author === 'summary' || part.synthetic || part.ignored) return undefined
  if (state) return toolItem(part, state, at)
  if (author === 'user') {
    const images = [...new Set([...(before?.imageUrls ?? []), ...(url?.startsWith('data:image/') ? [url] : [])])]
    const whole = before?.text && before.text !== said ? [before.text, said].filter(Boolean).join('\n\n') : said
    return whole === '' && images.length === 0 ? undefined : promptItem(messageId, whole, images, at)
  }
  if ((type !== 'text' && type !== 'reasoning') || said.trim() === '') return undefined
  return {
    id,
    type: type === 'text' ? 'reply' : 'thinking',
    text: said,
    at,
    unfinished: time && !time.end ? true : undefined,
  }
}

export function whyFailed({ name, data }: Failure): string {
  return (data.message ?? name).replace(/\n\s+at [^]*/, '')
}

export function endingOf(messageId: string, error: Failure, at: number | undefined): WholeItem {
  const id = `${messageId}:end`
  return error.name === ABORTED
    ? { id, type: 'notice', text: NOTICES.interrupted, at }
    : { id, type: 'error', text: whyFailed(error), at }
}
