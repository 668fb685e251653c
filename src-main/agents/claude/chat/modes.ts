import { z } from 'zod'
import type { Choice } from '../../../../src-shared/chat.ts'
import type { Environment } from '../../../system/environment.ts'
import type { ChatChoices } from '../../chat.ts'
import { pickFlags, withFlag } from '../../flags.ts'
import { lastIn } from '../../logs/json-lines.ts'
import { flagRules } from '../flags.ts'
import { locateTranscript } from '../transcripts.ts'

const BYPASS = { now: '--dangerously-skip-permissions', allowed: '--allow-dangerously-skip-permissions' }

export const MODE_LABELS: Partial<Record<string, Omit<Choice, 'id'>>> = {
  default: { label: 'Manual', description: 'Asks before edits and commands' },
  acceptEdits: { label: 'Accept edits', description: 'Edits files without asking' },
  plan: { label: 'Plan', description: 'Plans, and changes nothing' },
  auto: { label: 'Auto', description: 'A model decides what to allow' },
  bypassPermissions: { label: 'Bypass permissions', description: 'Never asks' },
}

/** Claude Code refuses to bypass permissions unless it was started with leave to. */
export function modesFor(args: string[], current: string | undefined): Choice[] {
  const mayBypass = current === 'bypassPermissions' || pickFlags(args, flagRules, Object.values(BYPASS)).length > 0
  const ids = Object.keys(MODE_LABELS).filter((id) => mayBypass || id !== 'bypassPermissions')
  return [...new Set([...ids, current ?? 'default'])].map((id) => ({ id, label: id, ...MODE_LABELS[id] }))
}

export function withChoices(args: string[], { model, permissionMode }: ChatChoices): string[] {
  // That flag would win over any mode.
  const rest = permissionMode === undefined ? args : args.map((word) => (word === BYPASS.now ? BYPASS.allowed : word))
  return withFlag(withFlag(rest, flagRules, ['--model'], model), flagRules, ['--permission-mode'], permissionMode)
}

const withMode = z.object({ type: z.enum(['user', 'permission-mode']), permissionMode: z.string() })
const withModel = z.object({ requestedModel: z.string(), isSidechain: z.literal(false).optional() })

export async function savedChoices(sessionId: string, env: Environment, args: string[]): Promise<ChatChoices> {
  const path = await locateTranscript(sessionId, env)
  if (path === undefined) return {}
  const permissionMode = await lastIn(path, /"permissionMode"/, (line) => withMode.safeParse(line).data?.permissionMode)
  // A resume keeps the model by itself, unless an argument says otherwise.
  if (pickFlags(args, flagRules, ['--model']).length === 0) return { permissionMode }
  const model = await lastIn(path, /"requestedModel"/, (line) => withModel.safeParse(line).data?.requestedModel)
  return { permissionMode, model }
}
