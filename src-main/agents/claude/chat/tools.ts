import { z } from 'zod'
import type { FileDiff, ToolCall } from '../../../../src-shared/chat.ts'
import { replacement, toolCall, wholeFile, type KnownTools } from '../../tool-calls.ts'

const KNOWN: KnownTools = {
  Bash: ['command', 'command'],
  PowerShell: ['command', 'command'],
  Read: ['read', 'file_path'],
  Edit: ['edit', 'file_path'],
  Write: ['edit', 'file_path'],
  NotebookEdit: ['edit', 'notebook_path'],
  Grep: ['search', 'pattern'],
  Glob: ['search', 'pattern'],
  WebSearch: ['search', 'query'],
  WebFetch: ['fetch', 'url'],
  Agent: ['agent', 'description'],
  Task: ['agent', 'description'],
  Skill: ['other', 'skill'],
}

const edit = z.object({ file_path: z.string(), old_string: z.string(), new_string: z.string() })
const write = z.object({ file_path: z.string(), content: z.string() })
const hunk = z.object({
  oldStart: z.number(),
  oldLines: z.number(),
  newStart: z.number(),
  newLines: z.number(),
  lines: z.array(z.string()),
})
const patched = z.object({ filePath: z.string(), structuredPatch: z.array(hunk).min(1) })

export const questionsInput = z.object({
  questions: z.array(
    z.object({
      question: z.string(),
      options: z.array(z.object({ label: z.string(), description: z.string().optional() })).default([]),
      multiSelect: z.boolean().optional(),
    }),
  ),
})

export function callOf(name: string, input: Record<string, unknown>): ToolCall {
  const call = (...shown: string[]): ToolCall => toolCall(KNOWN, name, input, shown)
  const edited = name === 'Edit' && edit.safeParse(input).data
  if (edited) {
    const diffs = [replacement(edited.file_path, edited.old_string, edited.new_string)]
    return { ...call('old_string', 'new_string', input['replace_all'] ? '' : 'replace_all'), diffs }
  }
  const written = name === 'Write' && write.safeParse(input).data
  if (written) return { ...call('content'), diffs: [wholeFile(written.file_path, 'added', written.content)] }
  const asked = name === 'AskUserQuestion' && questionsInput.safeParse(input).data
  if (asked)
    return { kind: 'other', name: 'Question', subject: asked.questions.map(({ question }) => question).join(' ') }
  // A command's description is only the model's word for what it does.
  return KNOWN[name]?.[0] === 'command' ? call('description') : call()
}

/** What an edit really changed, with its line numbers. */
export function diffsIn(result: unknown): FileDiff[] | undefined {
  const { data } = patched.safeParse(result)
  const lines = data?.structuredPatch.flatMap(({ oldStart, oldLines, newStart, newLines, lines: own }) => [
    `@@ -${oldStart},${oldLines} +${newStart},${newLines} @@`,
    ...own,
  ])
  return data && lines && [{ path: data.filePath, change: 'changed', patch: lines.join('\n') }]
}
