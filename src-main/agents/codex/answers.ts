import { isDeepStrictEqual } from 'node:util'
import { z } from 'zod'
import type { Choice } from '../../../src-shared/chat.ts'
import type { Environment } from '../../system/environment.ts'
import { permissionAnswer, type AgentAnswers, type Announced, type MenuDialog, type Seen } from '../answers.ts'
import type { Ask } from '../chat.ts'
import { lastIn } from '../logs/json-lines.ts'
import { menuIn, squeezed, type Menu } from '../menu.ts'
import { toolCall } from '../tool-calls.ts'
import { askOf, FOR_SESSION, planAsk } from './chat/asks.ts'
import { readPatch } from './patch.ts'
import { kindOf } from './records.ts'
import { readRollout } from './rollouts.ts'

/*
 * Its terminal takes an answer only as keys. A hook has told of each request before its dialog opens, so the screen is
 * read only to learn which of them is shown, and under which numbers its choices are.
 */

const hookCall = z.object({ tool_name: z.string(), tool_input: z.record(z.string(), z.unknown()), cwd: z.string() })
const planItem = z.object({
  payload: z.object({ item: z.object({ type: z.literal('Plan'), id: z.string(), text: z.string() }) }),
})
const planCall = z.object({ plan: z.string() })

type Candidate = z.infer<typeof hookCall> & { request: Announced }
type Reader = (candidates: Candidate[], menu: Menu, ownCwd: string) => MenuDialog[]

const FOOTER = /esc(to(cancel|interrupt|clearnotes)|back)/
const CUT_SHORT = /^\s*\[… \d+ lines?\]/
const PLAN_TITLE = 'Implement this plan?'

const textIn = ({ tool_input: input }: Candidate, key: string): string =>
  typeof input[key] === 'string' ? input[key] : ''
const lastIndexOf = (rows: string[], pattern: RegExp): number => rows.findLastIndex((row) => pattern.test(row))

function widerChoice(text: string, option: number): Choice {
  const [label = '', ...rest] = text.replace(/ \(\w\)$/, '').split(/ {2,}/)
  const description = rest.join(' ') || label
  if (/this session|these files/.test(label)) return { ...FOR_SESSION, description }
  if (/^Always allow|commands that start with/.test(label)) return { id: 'always', label: 'Always allow', description }
  return { id: `option-${option + 1}`, label, description: rest.join(' ') || undefined }
}

/** Its first option allows this once, and those before the first refusal allow more. */
function permission(request: Announced, ask: Ask | undefined, menu: Menu): MenuDialog | [] {
  const no = menu.labels.findIndex((label) => /^(No,|Cancel\b)/.test(label))
  if (!ask || no < 1 || !/^(Yes, (proceed|implement this plan)|Allow\b(?! for))/.test(menu.labels[0] ?? '')) return []
  const wider = menu.labels.slice(1, no).map((label, index) => widerChoice(label, index + 1))
  return {
    request,
    ask: { ...ask, wider },
    menu,
    answerFor: (verdict) => permissionAnswer(wider, verdict, 'thenPrompt'),
  }
}

const commands: Reader = (candidates, menu, ownCwd) => {
  const last = lastIndexOf(menu.above, /\S/)
  const isCut = CUT_SHORT.test(menu.above[last] ?? '')
  const rows = isCut ? menu.above.slice(0, last) : menu.above
  const tails = rows.flatMap((row, at) => (/^\s*\$ /.test(row) ? squeezed(rows.slice(at).join('')) : []))
  const tailOf = (one: Candidate): string | undefined => {
    const whole = squeezed(`$ ${textIn(one, 'command')}`)
    return tails.find((tail) => whole === tail || (isCut && whole.startsWith(tail)))
  }
  const all = candidates.filter(({ tool_name: name }) => name === 'Bash')
  const shown = all.flatMap((one) => tailOf(one) ?? [])
  // One command can quote another, so as to pass for it.
  const quotes = (one: Candidate): boolean =>
    shown.some((tail) => squeezed(textIn(one, 'description') + textIn(one, 'command')).includes(tail))
  return all
    .filter((one) => tailOf(one) !== undefined || quotes(one))
    .flatMap((one) => {
      const params = { command: textIn(one, 'command'), cwd: one.cwd, reason: textIn(one, 'description') || undefined }
      const message = { method: 'item/commandExecution/requestApproval', params }
      return permission(one.request, askOf(one.request.key, message, undefined, ownCwd), menu)
    })
}

const edits: Reader = (candidates, menu) => {
  const at = lastIndexOf(menu.above, /^\s*Would you like to make/)
  const [, ...destinations] = at === -1 ? [] : squeezed(menu.above.slice(at).join('')).split('Destination:')
  return candidates.flatMap((one) => {
    if (one.tool_name !== 'apply_patch') return []
    const { diffs, paths } = readPatch(textIn(one, 'command'), one.cwd)
    const own = new Set(paths.map(squeezed))
    if (own.size === 0 || !isDeepStrictEqual(own, new Set(destinations))) return []
    const tool = { kind: 'edit', name: 'Edit', subject: diffs.map(({ path }) => path).join(', '), diffs } as const
    const message = { method: 'item/fileChange/requestApproval', params: {} }
    return permission(one.request, askOf(one.request.key, message, tool, one.cwd), menu)
  })
}

const mcpCalls: Reader = (candidates, menu) => {
  const at = lastIndexOf(menu.above, /^\s*Field 1\/1/)
  const dialog = at === -1 ? '' : menu.above.slice(at + 1).join('\n')
  const [, server, tool] = /^Allowthe(.+?)MCPservertoruntool"(.+?)"\?/.exec(squeezed(dialog)) ?? []
  const plain = (name: string): string => name.replace(/\W/g, '_')
  const named = candidates.filter(({ tool_name: name }) => server && plain(name) === plain(`mcp__${server}__${tool}`))
  return named.flatMap(({ request, tool_input: input }) => {
    const ask = { id: request.key, title: `Use ${server}.${tool}?`, tool: toolCall({}, `${server}.${tool}`, input) }
    return permission(request, { ...ask, wider: [] }, menu)
  })
}

/** It shows them one at a time, and a person may answer some by key, so each is a request of its own. */
const questions: Reader = (candidates, menu) => {
  const header = /^\s*Question (\d+)\/(\d+)/
  const at = lastIndexOf(menu.above, header)
  const [, place, count] = header.exec(menu.above[at] ?? '') ?? []
  return candidates.flatMap(({ request, tool_name: name, tool_input: params, cwd }): MenuDialog | [] => {
    const message = { method: 'item/tool/requestUserInput', params }
    const ask = name === 'request_user_input' ? askOf(request.key, message, undefined, cwd) : undefined
    const all = ask && 'questions' in ask ? ask.questions : []
    const question = all.length === Number(count) ? all[Number(place) - 1] : undefined
    if (!question || squeezed(menu.above.slice(at + 1).join('')) !== squeezed(question.text)) return []
    const labels = question.options.map(({ label }) => label)
    if (menu.labels.length !== labels.length + 1) return []
    return {
      request,
      ask: { id: `${request.key} ${place}`, questions: [{ ...question, takesText: true }] },
      menu,
      isEditing: squeezed(menu.below.join('')).includes('toclearnotes'),
      answerFor(verdict) {
        if (verdict.type !== 'answers') return { thenPrompt: verdict.type === 'deny' ? verdict.reason : undefined }
        const [first = '', words] = verdict.answers[0] ?? []
        // Its last option is "None of the above".
        return labels.includes(first)
          ? { option: labels.indexOf(first), words }
          : { option: labels.length, words: first }
      },
    }
  })
}

const asksToImplement = (menu: Menu | undefined): boolean =>
  menu?.above.findLast((row) => row.trim() !== '')?.trim() === PLAN_TITLE

function dialogsFor(announced: Announced[], { screen, cwd }: Seen): MenuDialog[] {
  const menu = menuIn(screen)
  if (!menu || !FOOTER.test(squeezed(menu.below.join('')))) return []
  const candidates = announced.flatMap((request) => {
    const { data } = hookCall.safeParse(request.call)
    return data ? { ...data, request } : []
  })
  const plans = (asksToImplement(menu) ? announced : []).flatMap((request) => {
    const { data } = planCall.safeParse(request.call)
    return data ? permission(request, planAsk(request.key, data.plan), menu) : []
  })
  return [...plans, ...[commands, edits, mcpCalls, questions].flatMap((read) => read(candidates, menu, cwd))]
}

/** No hook tells of a plan, but the rollout has it. */
async function findAfterTurn(screen: string, sessionId: string, env: Environment): Promise<Announced | undefined> {
  const rollout = asksToImplement(menuIn(screen)) ? await readRollout(sessionId, env) : undefined
  const isPlanOrStart = (record: unknown): boolean =>
    kindOf(record) === 'task_started' || planItem.safeParse(record).success
  const last =
    rollout && (await lastIn(rollout.path, /"(task_started|Plan)"/, (one) => (isPlanOrStart(one) ? one : undefined)))
  const item = planItem.safeParse(last).data?.payload.item
  return item && { key: item.id, call: { plan: item.text.trim() } }
}

export const codexAnswers: AgentAnswers = {
  dialogsFor,
  findAfterTurn,
  // With no turn to end, one Esc shows this and the next opens its rewind.
  interrupt: {
    by: 'keys',
    keysFor: ({ screen }) => (squeezed(screen).includes('escagaintoedit') ? undefined : '\x1b'),
  },
}
