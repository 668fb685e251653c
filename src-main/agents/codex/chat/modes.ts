import { z } from 'zod'
import type { Choice } from '../../../../src-shared/chat.ts'
import type { Environment } from '../../../system/environment.ts'
import type { ChatChoices } from '../../chat.ts'
import { withFlag, withoutFlags } from '../../flags.ts'
import { lastIn } from '../../logs/json-lines.ts'
import { flagRules } from '../flags.ts'
import { readRollout } from '../rollouts.ts'

/* A permission mode is a sandbox and an approval policy, as in `read-only/on-request`. Plan mode only reads. */

export const PLAN = 'plan'
/** One that Callsign cannot spell, and so leaves as it is. */
const CUSTOM = 'custom'
export const BYPASS_FLAGS = ['--yolo', '--dangerously-bypass-approvals-and-sandbox']
export const SANDBOX_TYPES = {
  'read-only': 'readOnly',
  'workspace-write': 'workspaceWrite',
  'danger-full-access': 'dangerFullAccess',
} as const

const PRESETS: Choice[] = [
  { id: 'read-only/on-request', label: 'Read only', description: 'Asks before it changes anything' },
  {
    id: 'workspace-write/on-request',
    label: 'Workspace',
    description: 'Works in this folder, and asks to go beyond it',
  },
  { id: PLAN, label: 'Plan', description: 'Plans, and changes nothing' },
  { id: 'danger-full-access/never', label: 'Full access', description: 'Has no sandbox, and never asks' },
]

export function modesWith(current: string): Choice[] {
  const isPreset = PRESETS.some(({ id }) => id === current)
  return isPreset
    ? PRESETS
    : [...PRESETS, { id: current, label: current === CUSTOM ? 'Custom' : current.replace('/', ', ') }]
}

export function modeOf(sandbox: string | undefined, approval: unknown, reviewer: string, isPlanning: boolean): string {
  if (isPlanning) return PLAN
  return sandbox && typeof approval === 'string' && reviewer === 'user' ? `${sandbox}/${approval}` : CUSTOM
}

export function policyOf(
  mode: string | undefined,
): { sandbox: keyof typeof SANDBOX_TYPES; approval: string } | undefined {
  const [sandbox = '', approval] = (mode === PLAN ? 'read-only/on-request' : (mode ?? '')).split('/')
  return approval && Object.hasOwn(SANDBOX_TYPES, sandbox)
    ? { sandbox: sandbox as keyof typeof SANDBOX_TYPES, approval }
    : undefined
}

export function withChoices(args: string[], { model, permissionMode }: ChatChoices): string[] {
  const [rest, policy] = [withFlag(args, flagRules, ['--model', '-m'], model), policyOf(permissionMode)]
  if (!policy) return rest
  const others = [...BYPASS_FLAGS, '--full-auto', '--approve-for-me', '--sandbox', '-s', '--ask-for-approval', '-a']
  // Its flag takes only some of the policies that its config does.
  const isFlag = ['on-request', 'never'].includes(policy.approval)
  const approval = isFlag ? `--ask-for-approval=${policy.approval}` : `--config=approval_policy="${policy.approval}"`
  return [...withoutFlags(rest, flagRules, others), `--sandbox=${policy.sandbox}`, approval]
}

const settings = z.object({
  model: z.string(),
  approval_policy: z.unknown(),
  approvals_reviewer: z.string().default('user'),
  collaboration_mode: z.object({ mode: z.string() }).nullish(),
  permission_profile: z
    .object({
      type: z.string(),
      file_system: z.object({ entries: z.array(z.object({ access: z.string() })).optional() }).optional(),
    })
    .optional(),
})
const applied = z.object({ payload: z.object({ thread_settings: settings }) })

function choicesIn(record: unknown): ChatChoices | undefined {
  const found = applied.safeParse(record).data?.payload.thread_settings
  if (!found) return undefined
  const { type, file_system: { entries } = {} } = found.permission_profile ?? {}
  const managed = entries && (entries.some(({ access }) => access === 'write') ? 'workspace-write' : 'read-only')
  const sandbox = type === 'disabled' ? 'danger-full-access' : managed
  const isPlanning = found.collaboration_mode?.mode === PLAN
  return {
    model: found.model,
    permissionMode: modeOf(sandbox, found.approval_policy, found.approvals_reviewer, isPlanning),
  }
}

export async function savedChoices(sessionId: string, env: Environment): Promise<ChatChoices> {
  const rollout = await readRollout(sessionId, env)
  return (rollout && (await lastIn(rollout.path, /"thread_settings_applied"/, choicesIn))) ?? {}
}
