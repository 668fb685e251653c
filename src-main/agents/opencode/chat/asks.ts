import { setTimeout as sleep } from 'node:timers/promises'
import { z } from 'zod'
import type { ToolCall } from '../../../../src-shared/chat.ts'
import { toolCall } from '../../tool-calls.ts'
import type { Ask, Verdict } from '../../chat.ts'
import { sessionPath, type Server } from '../server.ts'
import { callOf, diffsIn, messagePart } from './parts.ts'

/** It can ask a moment before it has saved the call's arguments. */
const CALL_LOOKS = { times: 40, everyMs: 50 }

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

const forCall = z.object({ sessionID: z.string(), tool: z.object({ messageID: z.string(), callID: z.string() }) })
const message = z.object({ parts: z.array(messagePart.extend({ callID: z.string() }).optional().catch(undefined)) })

/** A permission says little of the call that it is for, and nothing of an MCP tool's arguments. */
export async function callBehind(server: Server, request: unknown): Promise<ToolCall | undefined> {
  const { data } = forCall.safeParse(request)
  if (!data) return undefined
  const path = `${sessionPath(data.sessionID)}/message/${encodeURIComponent(data.tool.messageID)}`
  for (let looks = 0; looks < CALL_LOOKS.times; looks++) {
    const found = message.safeParse(await server.call('GET', path).catch(() => undefined)).data
    if (!found) break
    const { tool = '', state } = found.parts.find((part) => part?.callID === data.tool.callID) ?? {}
    if (state && state.status !== 'pending') return callOf(tool, state)
    await sleep(CALL_LOOKS.everyMs)
  }
  return undefined
}

export function askOf(request: unknown, call?: ToolCall): Ask | undefined {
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
  const own = toolCall({ bash: ['command', 'command'] }, name, metadata, ['description'])
  const tool = call ?? { ...own, subject: own.subject || subject }
  if (tool.name !== name) return { id, wider, title: `Allow ${name} for ${subject}?`, tool }
  return { id, wider, title: name === 'bash' ? 'Run this command?' : `Allow ${name}?`, tool }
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
