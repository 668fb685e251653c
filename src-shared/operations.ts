import { z } from 'zod'
import { PANE_KINDS, type PaneKind } from './kinds.ts'
import { PANE_STATES, type Conversation, type Pane, type Status, type Tab } from './model.ts'
import type { RenameResult } from './names.ts'

/** The system cuts an argument, path or variable short at a NUL. */
const systemText = z.string().refine((text) => !text.includes('\0'), 'cannot hold a NUL character')
const target = z.string().min(1)
const intent = z.enum(['user', 'suggest'])
const colour = z.string().regex(/^#[0-9a-f]{6}$/i)
/** Node's timers overflow at about 24 days. */
const timeoutSeconds = z.number().nonnegative().max(2_000_000)

export const operationInputs = {
  status: z.strictObject({}),
  stop: z.strictObject({}),
  list: z.strictObject({}),
  show: z.strictObject({ target }),
  spawn: z.strictObject({
    kind: z.enum(PANE_KINDS),
    cwd: systemText.min(1).optional(),
    name: z.string().optional(),
    intent: intent.optional(),
    prompt: z.string().optional(),
    resume: systemText.min(1).optional(),
    split: target.optional(),
    down: z.boolean().optional(),
    args: z.array(systemText).optional(),
    env: z.record(systemText, systemText).optional(),
  }),
  rename: z.strictObject({
    target,
    name: z.string(),
    intent: intent.optional(),
    ifRevision: z.int().nonnegative().optional(),
  }),
  send: z.strictObject({
    target,
    text: z.string(),
    wait: z.boolean().optional(),
    raw: z.boolean().optional(),
    timeout: timeoutSeconds.optional(),
  }),
  capture: z.strictObject({ target, lines: z.int().positive().optional() }),
  wait: z.strictObject({
    target,
    state: z.array(z.enum(PANE_STATES)).min(1).optional(),
    text: z.string().optional(),
    timeout: timeoutSeconds.optional(),
  }),
  close: z.strictObject({ target, wholeTab: z.boolean().optional() }),
  start: z.strictObject({ target }),
  focus: z.strictObject({ target }),
  move: z.strictObject({ target, split: target.optional(), down: z.boolean().optional() }),
  swap: z.strictObject({ target, with: target }),
  resizeSplit: z.strictObject({ splitId: z.string(), ratio: z.number().gt(0).lt(1) }),
  launchOptions: z.strictObject({}),
  completeFolder: z.strictObject({ path: systemText }),
  setColours: z.strictObject({ foreground: colour, background: colour }),
  report: z.strictObject({ launch: z.string(), payload: z.unknown() }),
}

export interface LaunchOptions {
  /** `problem` says why a kind cannot be started. */
  kinds: { kind: PaneKind; problem?: string }[]
  /** Most recently used first. */
  folders: string[]
}

type Nothing = Record<string, never>

export interface OperationOutputs {
  status: Status
  stop: Nothing
  list: { tabs: Pick<Tab, 'id' | 'title' | 'paneIds'>[]; panes: Pane[] }
  show: Pane | Conversation
  spawn: Pane
  rename: RenameResult
  send: Pane
  capture: { text: string }
  wait: Pane
  close: { closed: string[] }
  start: Pane
  focus: Pane
  move: Pane
  swap: Pane
  resizeSplit: Nothing
  launchOptions: LaunchOptions
  completeFolder: { folders: string[] }
  setColours: Nothing
  report: Nothing
}

export type OperationName = keyof typeof operationInputs
export type InputOf<N extends OperationName> = z.infer<(typeof operationInputs)[N]>
export type OutputOf<N extends OperationName> = OperationOutputs[N]
