import { z } from 'zod'
import type { Choice } from '../../../../src-shared/chat.ts'
import type { ChatChoices, StartChoices, TerminalTraces } from '../../chat.ts'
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

/** Its aliases, each for the latest model of that name. */
const MODELS = ['Fable', 'Opus', 'Sonnet', 'Haiku']

export const atStart: StartChoices = {
  models: () => MODELS.map((label) => ({ id: label.toLowerCase(), label })),
  permissionModes: [
    ...Object.entries(MODE_LABELS).map(([id, wording]) => ({ id, label: id, ...wording })),
    { id: 'dontAsk', label: 'Never ask', description: 'Refuses whatever it would have asked about' },
  ],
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

/** Bypass is not among them, since text on a screen is too weak a reason to grant it. */
const FOOTERS: Partial<Record<string, string>> = {
  'manual mode': 'default',
  'accept edits': 'acceptEdits',
  'plan mode': 'plan',
  'auto mode': 'auto',
  "don't ask": 'dontAsk',
}

function modeShown(screen: string[]): string | undefined {
  const rule = screen.findLastIndex((row) => /^─{3}/.test(row))
  const footer = rule === -1 ? '' : screen.slice(rule + 1).join('\n')
  return FOOTERS[/^\s*(?:⏸|⏵⏵) ([a-z' ]+?) on\b/m.exec(footer)?.[1] ?? '']
}

export function lastModelIn(transcript: string): Promise<string | undefined> {
  return lastIn(transcript, /"requestedModel"/, (line) => withModel.safeParse(line).data?.requestedModel)
}

export async function terminalChoices({ sessionId, env, args, screen, given }: TerminalTraces): Promise<ChatChoices> {
  // Such as what it went to sleep with, which its transcript may lack.
  if (given && screen.length === 0) return given
  const path = sessionId === undefined ? undefined : await locateTranscript(sessionId, env)
  if (path === undefined) return { ...given, permissionMode: modeShown(screen) ?? given?.permissionMode }
  const permissionMode =
    modeShown(screen) ??
    (await lastIn(path, /"permissionMode"/, (line) => withMode.safeParse(line).data?.permissionMode))
  // A resume keeps the model by itself, unless an argument says otherwise.
  if (pickFlags(args, flagRules, ['--model']).length === 0) return { permissionMode }
  return { permissionMode, model: await lastModelIn(path) }
}
