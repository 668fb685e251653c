import { z } from 'zod'
import type { FileDiff, Todo, ToolCall } from '../../../../src-shared/chat.ts'
import { NOTICES, promptItem, type WholeItem } from '../../../conversations/chat/items.ts'
import { toolCall, wholeFile } from '../../tool-calls.ts'

const text = z.string().nullish()
const texts = z.array(z.string()).default([])
const parts = z.array(z.object({ text, url: text, image_url: text })).default([])
const change = z.object({ path: z.string(), kind: z.object({ type: z.string(), move_path: text }), diff: z.string() })
const status = z.string().optional()

/** As its app server gives them. */
const threadItem = z.discriminatedUnion('type', [
  z.object({ type: z.literal('userMessage'), clientId: text, content: parts }),
  z.object({ type: z.enum(['agentMessage', 'plan']), text: z.string() }),
  z.object({ type: z.literal('reasoning'), summary: texts, content: texts }),
  z.object({ type: z.literal('commandExecution'), status, command: z.string(), aggregatedOutput: text }),
  z.object({ type: z.literal('fileChange'), status, changes: z.array(change) }),
  z.object({
    type: z.enum(['mcpToolCall', 'dynamicToolCall']),
    status,
    server: text,
    tool: z.string(),
    arguments: z.record(z.string(), z.unknown()).catch({}),
    result: z.object({ content: parts }).nullish().catch(undefined),
    error: z.object({ message: z.string() }).nullish(),
  }),
  z.object({ type: z.literal('collabAgentToolCall'), status, tool: z.string(), prompt: text }),
  z.object({ type: z.literal('subAgentActivity'), kind: z.string(), agentPath: z.string() }),
  z.object({ type: z.literal('webSearch'), query: z.string() }),
  z.object({ type: z.literal('imageView'), path: z.string() }),
  z.object({ type: z.literal('contextCompaction') }),
])
const withId = z.object({ id: z.string() })
const plan = z.object({ plan: z.array(z.object({ step: z.string(), status: z.string() })) })

type ThreadItem = z.infer<typeof threadItem>
type Said = 'userMessage' | 'agentMessage' | 'plan' | 'reasoning' | 'contextCompaction'

const FAILURES: Partial<Record<string, WholeItem['failure']>> = { failed: 'failed', declined: 'denied' }
/** How Codex wraps what the model asked for, when that needed no escapes. */
const IN_SHELL = /^\S*sh -l?c (?:'([^']*)'|"([^"\\]*)"|([^\s'"\\]+))$/

function diffOf({ path, kind, diff }: z.infer<typeof change>): FileDiff {
  if (kind.type !== 'update') return wholeFile(path, kind.type === 'add' ? 'added' : 'deleted', diff)
  return { path: kind.move_path ? `${path} → ${kind.move_path}` : path, change: 'changed', patch: diff }
}

function toolOf(item: Exclude<ThreadItem, { type: Said }>): { tool: ToolCall; text?: string | null } {
  switch (item.type) {
    case 'commandExecution': {
      const subject = IN_SHELL.exec(item.command)?.slice(1).join('') ?? item.command
      return { tool: { kind: 'command', name: 'Shell', subject }, text: item.aggregatedOutput }
    }
    case 'fileChange': {
      const diffs = item.changes.map(diffOf).sort((one, other) => one.path.localeCompare(other.path))
      return { tool: { kind: 'edit', name: 'Edit', subject: diffs.map(({ path }) => path).join(', '), diffs } }
    }
    case 'mcpToolCall':
    case 'dynamicToolCall': {
      const tool = toolCall({}, [item.server, item.tool].filter(Boolean).join('.'), item.arguments)
      return { tool, text: item.error?.message ?? item.result?.content.flatMap((part) => part.text ?? []).join('\n') }
    }
    case 'collabAgentToolCall':
      return item.tool.startsWith('spawn')
        ? { tool: { kind: 'agent', name: 'Agent', subject: item.prompt ?? '' } }
        : {
            tool: {
              kind: 'other',
              name: item.tool.replace(/_(.)/g, (_, next: string) => next.toUpperCase()),
              subject: item.prompt ?? '',
            },
          }
    case 'subAgentActivity':
      return { tool: { kind: 'agent', name: 'Agent', subject: `${item.agentPath} ${item.kind}` } }
    case 'webSearch':
      return { tool: { kind: 'search', name: 'Web search', subject: item.query } }
    case 'imageView':
      return { tool: { kind: 'read', name: 'View image', subject: item.path } }
  }
}

/** Undefined for an item that is not known, or that has nothing to show. */
export function itemOf(raw: unknown, at: number | undefined, isOver: boolean): WholeItem | undefined {
  const [{ data: item }, { id } = { id: '' }] = [threadItem.safeParse(raw), withId.safeParse(raw).data]
  if (!item || id === '') return undefined
  const unfinished = isOver ? undefined : true
  switch (item.type) {
    case 'userMessage': {
      const images = item.content.flatMap(({ url, image_url }) => url ?? image_url ?? [])
      const said = item.content.flatMap((part) => part.text ?? []).join('\n\n')
      return promptItem(
        id,
        said,
        images.filter((url) => url.startsWith('data:')),
        at,
      )
    }
    case 'agentMessage':
    case 'plan':
      return item.text === ''
        ? undefined
        : { id, type: item.type === 'plan' ? 'plan' : 'reply', text: item.text, at, unfinished }
    case 'reasoning': {
      const thought = (item.summary.length > 0 ? item.summary : item.content).join('\n\n')
      return thought === '' ? undefined : { id, type: 'thinking', text: thought, at, unfinished }
    }
    case 'contextCompaction':
      return isOver ? { id, type: 'notice', text: NOTICES.compacted, at } : undefined
    case 'commandExecution':
    case 'fileChange':
    case 'mcpToolCall':
    case 'dynamicToolCall':
    case 'collabAgentToolCall':
    case 'subAgentActivity':
    case 'webSearch':
    case 'imageView': {
      const call = toolOf(item)
      const failure = 'status' in item ? FAILURES[item.status ?? ''] : undefined
      return { id, type: 'tool', tool: call.tool, text: call.text ?? '', at, unfinished, failure }
    }
  }
}

/** A turn has one list, which each update replaces. */
export function todosOf(turnId: string, update: unknown): WholeItem | undefined {
  const todos = plan.safeParse(update).data?.plan.map(({ step, status: state }): Todo => {
    return { text: step, status: state === 'completed' ? 'done' : state === 'pending' ? 'pending' : 'active' }
  })
  return todos && { id: `${turnId}:todos`, type: 'todos', text: '', todos }
}

/** With no error it was interrupted. */
export function endingOf(turnId: string, error: string | undefined, at: number | undefined): WholeItem {
  return { id: `${turnId}:end`, type: error === undefined ? 'notice' : 'error', text: error ?? NOTICES.interrupted, at }
}
