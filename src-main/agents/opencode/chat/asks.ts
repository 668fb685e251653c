import { z } from 'zod'
import { toolCall } from '../../tool-calls.ts'
import type { Ask, Verdict } from '../../chat.ts'
import { diffsIn } from './parts.ts'

const permission = z.object({
  id: z.string(),
  permission: z.string(),
  patterns: z.array(z.string()).default([]),
  always: z.array(z.string()).default([]),
  metadata: z.record(z.string(), z.unknown()).catch({}),
})
const question = z.object({
  id: z.string(),
  questions: z.array(
    z.object({
      question: z.string(),
      options: z.array(z.object({ label: z.string(), description: z.string().optional() })),
      multiple: z.boolean().optional(),
      custom: z.boolean().default(true),
    }),
  ),
})

export function askOf(request: unknown): Ask | undefined {
  const { data: asked } = question.safeParse(request)
  if (asked) {
    const questions = asked.questions.map(({ question: text, custom: takesText, ...rest }) => ({
      ...rest,
      text,
      takesText,
    }))
    return { id: asked.id, questions }
  }
  const { data } = permission.safeParse(request)
  if (!data) return undefined
  const { id, permission: name, patterns, always, metadata } = data
  const description = `${name} ${always.join(', ')}, until its process ends`
  const wider = always.length > 0 ? [{ id: 'always', label: 'Always allow', description }] : []
  const subject = patterns.join(', ')
  const diffs = diffsIn(metadata, typeof metadata['filepath'] === 'string' ? metadata['filepath'] : subject)
  if (diffs) return { id, wider, title: 'Make this edit?', tool: { kind: 'edit', name, subject, diffs } }
  const tool = toolCall({ bash: ['command', 'command'] }, name, metadata, ['description'])
  return {
    id,
    wider,
    title: name === 'bash' ? 'Run this command?' : `Allow ${name}?`,
    tool: { ...tool, subject: tool.subject || subject },
  }
}

export function replyTo(ask: Ask, verdict: Verdict): [path: string, body: object] {
  const id = encodeURIComponent(ask.id)
  if (verdict.type === 'answers') return [`/question/${id}/reply`, { answers: verdict.answers }]
  if ('questions' in ask) return [`/question/${id}/reject`, {}]
  // With no message a refusal would end the turn.
  const body =
    verdict.type === 'deny'
      ? { reply: 'reject', message: verdict.reason ?? 'Denied.' }
      : { reply: verdict.wider ? 'always' : 'once' }
  return [`/permission/${id}/reply`, body]
}
