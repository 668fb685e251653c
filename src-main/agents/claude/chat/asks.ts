import { z } from 'zod'
import type { Choice } from '../../../../src-shared/chat.ts'
import type { Ask, Verdict } from '../../chat.ts'
import { MODE_LABELS } from './modes.ts'
import { callOf, questionsInput } from './tools.ts'

const suggestion = z.looseObject({
  type: z.string(),
  destination: z.string(),
  behavior: z.string().optional(),
  mode: z.string().optional(),
  rules: z.array(z.object({ toolName: z.string(), ruleContent: z.string().optional() })).optional(),
  directories: z.array(z.string()).optional(),
})
const canUseTool = z.object({
  subtype: z.literal('can_use_tool'),
  tool_name: z.string(),
  input: z.record(z.string(), z.unknown()),
  permission_suggestions: z.array(suggestion).default([]).catch([]),
})

const PLACES: Partial<Record<string, string>> = {
  session: 'until its process ends',
  localSettings: 'saved in .claude/settings.local.json',
  projectSettings: 'saved in .claude/settings.json',
  userSettings: 'saved in your own settings.json',
}
const ACCEPT_EDITS = { type: 'setMode', mode: 'acceptEdits', destination: 'session' }

/** Only one that can be put into words is offered. */
function widerChoice(
  { type, destination, behavior, mode = '', rules = [], directories = [] }: z.infer<typeof suggestion>,
  index: number,
): Choice[] {
  const [id, place] = [`always-${index + 1}`, PLACES[destination]]
  const ruleText = rules.map(({ toolName, ruleContent }) => (ruleContent ? `${toolName}(${ruleContent})` : toolName))
  if (place === undefined) return []
  if (type === 'addRules' && behavior === 'allow')
    return [{ id, label: 'Always allow', description: `${ruleText.join(', ')}, ${place}` }]
  if (type === 'addDirectories')
    return [{ id, label: 'Allow this folder', description: `${directories.join(', ')}, ${place}` }]
  const label = type === 'setMode' && MODE_LABELS[mode]?.label
  return label ? [{ id, label: `Allow, and switch to ${label}`, description: MODE_LABELS[mode]?.description }] : []
}

export function askOf(id: string, request: unknown): Ask | undefined {
  const { data: raw } = canUseTool.safeParse(request)
  if (!raw) return undefined
  const { tool_name: name, input } = raw
  const asked = name === 'AskUserQuestion' && questionsInput.safeParse(input).data
  if (asked) {
    const questions = asked.questions.map(({ question: text, options, multiSelect: multiple }) => {
      return { text, options, multiple, takesText: true }
    })
    return { id, raw, questions }
  }
  if (name === 'ExitPlanMode' && typeof input['plan'] === 'string') {
    const withEdits = { ...raw, permission_suggestions: [ACCEPT_EDITS] }
    return {
      id,
      raw: withEdits,
      title: 'Go ahead with this plan?',
      plan: input['plan'],
      wider: widerChoice(ACCEPT_EDITS, 0),
    }
  }
  const tool = callOf(name, input)
  const titles: Partial<Record<string, string>> = {
    Bash: 'Run this command?',
    Edit: 'Make this edit?',
    Write: 'Write this file, in place of any that is there?',
  }
  return {
    id,
    raw,
    title: titles[name] ?? `Use ${name}?`,
    tool,
    wider: raw.permission_suggestions.flatMap(widerChoice),
  }
}

export function responseTo({ raw }: Ask, verdict: Verdict): object {
  const { input, permission_suggestions: suggestions } = canUseTool.parse(raw)
  if (verdict.type === 'deny') {
    const reason = verdict.reason === undefined ? '' : ` They said: ${verdict.reason}`
    return { behavior: 'deny', message: `The user denied this.${reason}` }
  }
  if (verdict.type === 'allow') {
    const chosen = suggestions.filter((one, index) => widerChoice(one, index)[0]?.id === (verdict.wider ?? ''))
    return { behavior: 'allow', updatedInput: input, updatedPermissions: chosen.length > 0 ? chosen : undefined }
  }
  const { questions } = questionsInput.parse(input)
  const answers = questions.map(({ question }, index) => [question, verdict.answers[index]?.join(', ')] as const)
  return { behavior: 'allow', updatedInput: { ...input, answers: Object.fromEntries(answers) } }
}
