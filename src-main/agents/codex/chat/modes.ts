import { z } from 'zod'
import type { Choice } from '../../../../src-shared/chat.ts'
import type { Environment } from '../../../system/environment.ts'
import type { ChatChoices, StartChoices, TerminalTraces } from '../../chat.ts'
import { withFlag, withoutFlags } from '../../flags.ts'
import { lastIn } from '../../logs/json-lines.ts'
import { flagRules } from '../flags.ts'
import { readRollout } from '../rollouts.ts'
import { cachedModels } from './models.ts'

/*
 * A permission mode is a sandbox and an approval policy, as in `read-only/on-request`, and then who approves if that is
 * not the user. A permission profile of the user's own stands as `@name` in place of the sandbox. Plan mode only reads.
 */

export const PLAN = 'plan'
/** A part that Callsign cannot spell. Such a sandbox carries over as read-only, and such a policy is left to Codex. */
const CUSTOM = 'custom'
const BY_USER = 'user'
export const BYPASS_FLAGS = ['--yolo', '--dangerously-bypass-approvals-and-sandbox']
export const SANDBOX_TYPES: Partial<Record<string, string>> = {
  'read-only': 'readOnly',
  'workspace-write': 'workspaceWrite',
  'danger-full-access': 'dangerFullAccess',
}

export const READ_ONLY = 'read-only/on-request'
export const WORKSPACE = 'workspace-write/on-request'
const FULL_ACCESS = 'danger-full-access/never'
const PRESETS: Choice[] = [
  { id: READ_ONLY, label: 'Read only', description: 'Asks before it changes anything' },
  { id: WORKSPACE, label: 'Workspace', description: 'Works in this folder, and asks to go beyond it' },
  { id: PLAN, label: 'Plan', description: 'Plans, and changes nothing' },
  { id: FULL_ACCESS, label: 'Full access', description: 'Has no sandbox, and never asks' },
]

export const atStart: StartChoices = { models: cachedModels, permissionModes: PRESETS, chatOnlyModes: [PLAN] }

interface Policy {
  sandbox: string
  approval: string
  reviewer: string
}

export function isPreset(mode: string): boolean {
  return PRESETS.some(({ id }) => id === mode)
}

export function modesWith(current: string): Choice[] {
  return isPreset(current) ? PRESETS : [...PRESETS, { id: current, label: current.replaceAll('/', ', ') }]
}

export function modeOf(now: {
  sandbox: string | undefined
  profile: string | undefined
  approval: unknown
  reviewer: string
  isPlanning: boolean
}): string {
  const { sandbox = CUSTOM, profile = ':', approval, reviewer, isPlanning } = now
  if (isPlanning) return PLAN
  // Codex gives a profile as the nearest sandbox too, which can be much wider. Its own profiles begin with a colon.
  const bounds = profile.startsWith(':') ? sandbox : `@${encodeURIComponent(profile)}`
  return [bounds, typeof approval === 'string' ? approval : CUSTOM, reviewer === BY_USER ? [] : reviewer]
    .flat()
    .join('/')
}

export function policyOf(mode: string): Policy {
  const [sandbox = CUSTOM, approval = CUSTOM, reviewer = BY_USER] = (mode === PLAN ? READ_ONLY : mode).split('/')
  return { sandbox, approval, reviewer }
}

/** Whether `withChoices` gives a terminal this very sandbox. */
export function isSpeltInFull(mode: string): boolean {
  return policyOf(mode).sandbox !== CUSTOM
}

const setting = (key: string, value: string): string => `--config=${key}=${JSON.stringify(value)}`

export function withChoices(args: string[], { model, effort, permissionMode }: ChatChoices): string[] {
  const rest = [
    ...withFlag(args, flagRules, ['--model', '-m'], model),
    ...(effort === undefined ? [] : [setting('model_reasoning_effort', effort)]),
  ]
  if (permissionMode === undefined) return rest
  const { sandbox, approval, reviewer } = policyOf(permissionMode)
  const others = [...BYPASS_FLAGS, '--full-auto', '--approve-for-me', '--sandbox', '-s', '--ask-for-approval', '-a']
  const own = [setting('approvals_reviewer', reviewer)]
  if (sandbox.startsWith('@')) own.push(setting('default_permissions', decodeURIComponent(sandbox.slice(1))))
  else own.push(`--sandbox=${sandbox === CUSTOM ? 'read-only' : sandbox}`)
  // Its flag takes only some of the policies that its config does.
  if (['on-request', 'never'].includes(approval)) own.push(`--ask-for-approval=${approval}`)
  else if (approval !== CUSTOM) own.push(setting('approval_policy', approval))
  return [...withoutFlags(rest, flagRules, others), ...own]
}

const settings = z.object({
  model: z.string(),
  reasoning_effort: z.string().nullish(),
  approval_policy: z.unknown(),
  approvals_reviewer: z.string().default(BY_USER),
  collaboration_mode: z.object({ mode: z.string() }).nullish(),
  active_permission_profile: z.object({ id: z.string() }).nullish(),
  permission_profile: z
    .object({
      type: z.string(),
      file_system: z.object({ entries: z.array(z.object({ access: z.string() })).optional() }).optional(),
    })
    .optional(),
})
const applied = z.object({ payload: z.object({ thread_settings: settings }) })

function choicesIn(record: unknown, countsPlan: boolean): ChatChoices | undefined {
  const found = applied.safeParse(record).data?.payload.thread_settings
  if (!found) return undefined
  const { type, file_system: { entries } = {} } = found.permission_profile ?? {}
  const managed = entries && (entries.some(({ access }) => access === 'write') ? 'workspace-write' : 'read-only')
  const sandbox = type === 'disabled' ? 'danger-full-access' : managed
  const permissionMode = modeOf({
    sandbox,
    profile: found.active_permission_profile?.id,
    approval: found.approval_policy,
    reviewer: found.approvals_reviewer,
    isPlanning: countsPlan && found.collaboration_mode?.mode === PLAN,
  })
  return { model: found.model, effort: found.reasoning_effort ?? undefined, permissionMode }
}

/** By what `/permissions` calls them. */
const PICKED: Partial<Record<string, string>> = {
  'Read Only': READ_ONLY,
  'Ask for approval': WORKSPACE,
  'Approve for me': `${WORKSPACE}/auto_review`,
  'Full Access': FULL_ACCESS,
}

/** Only for a conversation that has had no turn, so that nothing on its screen is a model's. */
function modeShown(screen: string[]): string | undefined {
  if (/\bPlan mode\b/.test(screen.findLast((row) => row.trim() !== '') ?? '')) return PLAN
  const picked = screen.flatMap(
    (row) => /^• Permission(?: selection requested:|s updated to) (.+)/.exec(row)?.[1] ?? [],
  )
  return picked.length === 0 ? undefined : (PICKED[picked.at(-1)?.trim() ?? ''] ?? READ_ONLY)
}

export async function terminalChoices({ sessionId, env, screen, given }: TerminalTraces): Promise<ChatChoices> {
  if (sessionId === undefined) return { ...given, permissionMode: modeShown(screen) ?? given?.permissionMode }
  return savedChoices(sessionId, env, true)
}

/** Without `countsPlan`, plan mode is passed over for the sandbox and policy beneath it. */
export async function savedChoices(sessionId: string, env: Environment, countsPlan: boolean): Promise<ChatChoices> {
  const rollout = await readRollout(sessionId, env)
  const pick = (record: unknown): ChatChoices | undefined => choicesIn(record, countsPlan)
  return (rollout && (await lastIn(rollout.path, /"thread_settings_applied"/, pick))) ?? {}
}
