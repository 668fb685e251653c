import type { FileDiff, ToolCall } from '../../src-shared/chat.ts'

/* What the agents' readers of tool calls share. */

/** By a tool's name: its kind, and the argument that says what it works on. */
export type KnownTools = Partial<Record<string, [kind: ToolCall['kind'], subject: string]>>

/** Every argument that is not `shown` in some other way goes in its `input`. */
export function toolCall(
  known: KnownTools,
  name: string,
  args: Record<string, unknown>,
  shown: string[] = [],
): ToolCall {
  const [kind = 'other', key = ''] = (Object.hasOwn(known, name) && known[name]) || []
  const subject = typeof args[key] === 'string' ? args[key] : ''
  const rest = Object.entries(args).filter(([other]) => !(subject && other === key) && !shown.includes(other))
  const lines = rest.map(([other, value]) => `${other}: ${typeof value === 'string' ? value : JSON.stringify(value)}`)
  return { kind, name, subject, input: lines.join('\n') || undefined }
}

const linesOf = (text: string): string[] => (text === '' ? [] : text.replace(/\n$/, '').split('\n'))

/** Of text whose place in its file is not known. */
export function replacement(path: string, before: string, after: string): FileDiff {
  const lines = [...linesOf(before).map((line) => `-${line}`), ...linesOf(after).map((line) => `+${line}`)]
  return { path, change: 'changed', patch: ['@@', ...lines].join('\n') }
}

export function wholeFile(path: string, change: 'added' | 'deleted', content: string): FileDiff {
  const lines = linesOf(content)
  const [header, sign] =
    change === 'added' ? [`@@ -0,0 +1,${lines.length} @@`, '+'] : [`@@ -1,${lines.length} +0,0 @@`, '-']
  return { path, change, patch: [header, ...lines.map((line) => sign + line)].join('\n') }
}

/** Without the header that names its file. */
export function hunksOf(patch: string): string {
  return patch.slice(Math.max(0, patch.search(/^@@/m)))
}
