import { z } from 'zod'
import type { Choice, ToolCall } from '../../../../src-shared/chat.ts'
import type { Ask, Verdict } from '../../chat.ts'
import { toolCall } from '../../tool-calls.ts'
import { WORKSPACE } from './modes.ts'

const text = z.string().nullish()
const amendment = z.object({ acceptWithExecpolicyAmendment: z.object({ execpolicy_amendment: z.array(z.string()) }) })
const request = z.discriminatedUnion('method', [
  z.object({
    method: z.literal('item/commandExecution/requestApproval'),
    params: z.object({
      command: text,
      cwd: text,
      reason: text,
      networkApprovalContext: z.unknown().optional(),
      additionalPermissions: z.unknown().optional(),
      availableDecisions: z.array(z.unknown()).nullish(),
    }),
  }),
  z.object({
    method: z.literal('item/fileChange/requestApproval'),
    params: z.object({ reason: text, grantRoot: text }),
  }),
  z.object({
    method: z.literal('item/permissions/requestApproval'),
    params: z.object({ reason: text, permissions: z.record(z.string(), z.unknown()) }),
  }),
  z.object({
    method: z.literal('mcpServer/elicitation/request'),
    // Only one that wants a yes or no, which is how a call of an MCP tool is approved.
    params: z.object({
      serverName: z.string(),
      message: z.string(),
      requestedSchema: z.object({ required: z.tuple([]).nullish() }),
      _meta: z
        .object({ tool_name: text, tool_params: z.record(z.string(), z.unknown()) })
        .nullish()
        .catch(undefined),
    }),
  }),
  z.object({
    method: z.literal('item/tool/requestUserInput'),
    params: z.object({
      questions: z.array(
        z.object({
          id: z.string(),
          question: z.string(),
          isOther: z.boolean().optional(),
          isSecret: z.boolean().optional(),
          options: z.array(z.object({ label: z.string(), description: z.string().optional() })).nullish(),
        }),
      ),
    }),
  }),
])

export const FOR_SESSION = { id: 'session', label: 'Allow for this session' }

const present = (values: object): Record<string, unknown> =>
  Object.fromEntries(Object.entries(values).filter(([, value]) => value !== null && value !== undefined))

function widerChoice(decision: unknown): Choice[] {
  if (decision === 'acceptForSession') return [FOR_SESSION]
  const prefix = amendment.safeParse(decision).data?.acceptWithExecpolicyAmendment.execpolicy_amendment.join(' ')
  return prefix ? [{ id: 'always', label: 'Always allow', description: `Commands that begin with: ${prefix}` }] : []
}

/** `started` is the edit that it is about, as an earlier notification gave it. */
export function askOf(id: string, message: unknown, started: ToolCall | undefined, ownCwd: string): Ask | undefined {
  const { data: raw } = request.safeParse(message)
  switch (raw?.method) {
    case 'item/commandExecution/requestApproval': {
      const { availableDecisions, cwd, ...rest } = raw.params
      const args = present({ ...rest, folder: cwd === ownCwd ? undefined : cwd })
      const tool = toolCall({ Shell: ['command', 'command'] }, 'Shell', args)
      const title = rest.command ? 'Run this command?' : 'Allow this?'
      return { id, raw, title, tool, wider: (availableDecisions ?? []).flatMap(widerChoice) }
    }
    case 'item/fileChange/requestApproval': {
      const { input } = toolCall({}, '', present(raw.params))
      // What cannot be shown cannot be agreed to.
      return started && { id, raw, title: 'Make these edits?', tool: { ...started, input }, wider: [FOR_SESSION] }
    }
    case 'item/permissions/requestApproval': {
      const tool = toolCall({}, 'Permissions', present({ reason: raw.params.reason, ...raw.params.permissions }))
      return { id, raw, title: 'Grant these for this turn?', tool, wider: [FOR_SESSION] }
    }
    case 'mcpServer/elicitation/request': {
      const { serverName, message: question, _meta: call } = raw.params
      const tool = call
        ? toolCall({}, [serverName, call.tool_name].filter(Boolean).join('.'), call.tool_params)
        : undefined
      return { id, raw, title: `${serverName}: ${question}`, tool, wider: [] }
    }
    case 'item/tool/requestUserInput': {
      const questions = raw.params.questions.map(({ question, options, isOther, isSecret }) => {
        return { text: question, options: options ?? [], takesText: isOther === true || !options?.length, isSecret }
      })
      return { id, raw, questions }
    }
    case undefined:
      return undefined
  }
}

export const PLAN_ASK = 'plan '

/** Its terminal asks this once a turn has made a plan, and its app server does not. */
export function planAsk(turnId: string, plan: string): Ask {
  const wider = [
    { id: WORKSPACE, label: 'Allow, and switch to Workspace', description: 'Edits this folder without asking' },
  ]
  return { id: PLAN_ASK + turnId, title: 'Go ahead with this plan?', plan, wider }
}

export function resultFor(ask: Ask, verdict: Verdict): object {
  const { method, params } = request.parse(ask.raw)
  const wider = verdict.type === 'allow' ? verdict.wider : undefined
  const isDenied = verdict.type === 'deny'
  switch (method) {
    case 'item/commandExecution/requestApproval': {
      const chosen = params.availableDecisions?.find((decision) => widerChoice(decision)[0]?.id === (wider ?? ''))
      return { decision: isDenied ? 'decline' : (chosen ?? 'accept') }
    }
    case 'item/fileChange/requestApproval':
      return { decision: isDenied ? 'decline' : wider ? 'acceptForSession' : 'accept' }
    case 'item/permissions/requestApproval':
      return { permissions: isDenied ? {} : present(params.permissions), scope: wider ? 'session' : 'turn' }
    case 'mcpServer/elicitation/request':
      return isDenied ? { action: 'decline', content: null } : { action: 'accept', content: {} }
    case 'item/tool/requestUserInput': {
      const given = verdict.type === 'answers' ? verdict.answers : []
      return { answers: Object.fromEntries(given.map((answers, index) => [params.questions[index]?.id, { answers }])) }
    }
  }
}
