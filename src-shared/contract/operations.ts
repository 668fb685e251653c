import { z } from 'zod'
import type { BusyPane } from '../busy.ts'
import type { Diagnosis } from '../doctor.ts'
import type { HistoryPage, Preview, Project, Reply } from '../history.ts'
import { AGENT_KINDS, type PaneKind } from '../kinds.ts'
import { PANE_STATES, type Conversation, type ListedTab, type Pane, type Status } from '../model.ts'
import type { RenameResult } from '../names.ts'
import { systemText, type SettingsState } from '../settings.ts'
import type { Removal, WorktreeList, WorktreeOptions } from '../worktrees.ts'

const environment = z.record(systemText, systemText)
const folder = systemText.min(1)
const target = z.string().min(1).describe('A pane id, a tab id, a session id or a name. "." is your own pane.')
const intent = z.enum(['user', 'suggest']).describe('Give "user" only when the user asked for this name.')
const split = target.describe('Go to the right of this pane.').optional()
const down = z.boolean().describe('With split: go below it.').optional()
const colour = z.string().regex(/^#[0-9a-f]{6}$/i)
/** Node's timers overflow at about 24 days. */
const timeoutSeconds = z.number().nonnegative().max(2_000_000)

/** The descriptions are what an agent reads of a tool's arguments. */
export const operationInputs = {
  status: z.strictObject({}),
  stop: z.strictObject({}),
  list: z.strictObject({}),
  show: z.strictObject({ target }),
  spawn: z.strictObject({
    kind: z
      .string()
      .describe('claude, codex, opencode, shell, or an agent from the settings. Optional with resume.')
      .optional(),
    cwd: folder.optional(),
    name: z.string().optional(),
    intent: intent.optional(),
    prompt: z.string().describe('Submitted once the program is ready.').optional(),
    resume: systemText
      .min(1)
      .describe(
        'The name or session id of a closed conversation. It continues in its own folder, or in cwd if that has gone.',
      )
      .optional(),
    recreate: z.boolean().describe('With resume: first make its worktree again, if that has gone.').optional(),
    worktree: systemText
      .describe('A branch. It runs in the git worktree of that branch; either is made if need be.')
      .optional(),
    base: systemText.min(1).describe('With worktree: where a new branch starts.').optional(),
    /** With worktree: make it from the main checkout, even if `cwd` is in another worktree. */
    fromMain: z.boolean().optional(),
    setup: systemText
      .describe("A command to run first in a new worktree, in place of the repository's. Empty means none.")
      .optional(),
    /** The user agrees to the repository's set-up command: to this text of it, or to whatever it is. */
    trustSetup: z.union([z.literal(true), z.string()]).optional(),
    split,
    down,
    tab: z.boolean().describe('Open in a tab of its own.').optional(),
    args: z.array(systemText).describe("The agent's own arguments. For shell, a program to run instead.").optional(),
    env: environment.optional(),
  }),
  rename: z.strictObject({
    target,
    name: z.string().describe("Empty clears a plain pane's or tab's label."),
    intent: intent.optional(),
    ifRevision: z
      .int()
      .nonnegative()
      .describe('Refuse with CONFLICT unless the name is still at this revision.')
      .optional(),
  }),
  send: z.strictObject({
    target,
    text: z.string(),
    wait: z.boolean().describe('Begin a turn of its own, and return when that ends or blocks.').optional(),
    raw: z.boolean().describe('Send exactly these characters as keys, with no Enter and no checks.').optional(),
    timeout: timeoutSeconds.optional(),
  }),
  retry: z.strictObject({
    target,
    discard: z.boolean().describe('Drop its unsent prompt instead.').optional(),
    timeout: timeoutSeconds.optional(),
  }),
  capture: z.strictObject({
    target,
    lines: z.int().positive().describe('The last lines instead, scrollback included.').optional(),
  }),
  wait: z.strictObject({
    target: z.union([target, z.array(z.string().min(1)).min(1).describe('Several of them.')]),
    state: z.array(z.enum(PANE_STATES)).min(1).optional(),
    text: z
      .string()
      .describe('In place of state: a JavaScript regular expression to find in the last 2,000 lines.')
      .optional(),
    timeout: timeoutSeconds.optional(),
  }),
  close: z.strictObject({ target, wholeTab: z.boolean().describe('Close every pane of its tab.').optional() }),
  /** The last closed tab, or else every closed tab that held one of these panes. */
  reopen: z.strictObject({ paneIds: z.array(z.string()).optional() }),
  dismiss: z.union([z.strictObject({ notice: z.enum(['recovery', 'restore']) }), z.strictObject({ target })]),
  start: z.strictObject({
    target,
    recreate: z.boolean().describe('First make its worktree again, if that has gone.').optional(),
    cwd: folder.describe('Where its folder is now, if that has gone.').optional(),
  }),
  history: z.strictObject({
    query: z.string().optional(),
    /** Exactly this project. */
    project: systemText.optional(),
    /** Every project in or under this folder. */
    folder: systemText.min(1).optional(),
    offset: z.int().nonnegative().optional(),
    limit: z.int().positive().optional(),
    /** The caller's variables, which can name stores that the core's do not. */
    env: environment.optional(),
    /** Waits a moment for what the agents have just written. */
    catchUp: z.boolean().optional(),
  }),
  projects: z.strictObject({}),
  preview: z.strictObject({
    target,
    query: z.string().describe('Show those around the best match.').optional(),
    from: z.int().nonnegative().describe('Show those from this place on, counting from 0.').optional(),
  }),
  reply: z.strictObject({ target }),
  worktreeList: z.strictObject({ cwd: folder }),
  worktreeOptions: z.strictObject({ cwd: folder }),
  worktreeRemove: z.strictObject({
    cwd: folder,
    branch: systemText.min(1),
    force: z.boolean().describe('First close its panes and save its work.').optional(),
    dryRun: z.boolean().describe('Only say what is in it.').optional(),
    agreed: z.string().describe("A dry run's `listing`. Refuse if what is in it has changed since.").optional(),
  }),
  worktreeRestore: z.strictObject({
    /** Which save, or null for none. The default is the latest. */
    savedId: z.string().nullish(),
    cwd: folder,
    branch: systemText.min(1),
    base: systemText.min(1).optional(),
    env: environment.optional(),
  }),
  worktreeForget: z.strictObject({
    cwd: folder,
    branch: systemText.min(1),
    /** Delete its saved work: all of it, or only this save. */
    force: z.boolean().optional(),
    savedId: z.string().optional(),
  }),
  showChanges: z.strictObject({ paths: z.array(z.string()) }),
  settings: z.strictObject({ key: z.array(z.string().min(1)).min(1).optional(), value: z.unknown().optional() }),
  seen: z.strictObject({ target }),
  focus: z.strictObject({ target, reveal: z.boolean().optional() }),
  zoom: z.strictObject({ target, off: z.boolean().describe('Show its whole tab again.').optional() }),
  move: z.strictObject({ target, split, down }),
  moveTab: z.strictObject({ target, position: z.int().nonnegative() }),
  swap: z.strictObject({ target, with: target }),
  resizeSplit: z.strictObject({ splitId: z.string(), ratio: z.number().gt(0).lt(1) }),
  evenSplits: z.strictObject({ target }),
  busyPanes: z.strictObject({}),
  doctor: z.strictObject({}),
  launchOptions: z.strictObject({}),
  completeFolder: z.strictObject({ path: systemText }),
  setColours: z.strictObject({ foreground: colour, background: colour }),
  import: z.strictObject({ files: z.array(systemText.min(1)).min(1), force: z.boolean().optional() }),
  importOffer: z.strictObject({ decline: z.boolean().optional() }),
  export: z.strictObject({ format: z.enum(['json', 'csv']).optional() }),
  announceAgent: z.strictObject({
    kind: z.enum(AGENT_KINDS),
    pid: z.int32().positive(),
    args: z.array(systemText),
    cwd: folder,
    env: environment,
  }),
  report: z.strictObject({ launch: z.string(), payload: z.unknown() }),
  toolsListed: z.strictObject({}),
  nextRename: z.strictObject({ launch: z.string() }),
}

export interface LaunchOptions {
  /** `problem` says why a kind cannot be started. */
  kinds: { kind: PaneKind; problem?: string }[]
  /** Agents that run as plain panes. */
  others: { name: string; label: string; problem?: string }[]
  /** Most recently used first. */
  folders: string[]
  /** The repositories that have or had a worktree. */
  projects?: string[]
}

export interface ImportReport {
  /** Rows whose name is now the conversation's. */
  taken: number
  /** Rows that lost to the name that the conversation has, or repeat it. */
  kept: number
  unreadable: number
  problems: { file?: string; where: string; problem: string }[]
  /** The kept rows whose name is not the conversation's, and why each lost. */
  differing?: { file: string; where: string; sessionId: string; offered: string; kept: string; reason: string }[]
  /** The copies of the files as they came. */
  backups: string[]
}

export interface ImportOffer {
  files: string[]
  conversations: number
}

export interface Rename {
  sessionId: string
  title: string
}

type Nothing = Record<string, never>

export interface OperationOutputs {
  status: Status
  stop: Nothing
  list: { tabs: ListedTab[]; panes: Pane[] }
  show: Pane | Conversation
  spawn: Pane & { setupSkipped?: string; warning?: string }
  rename: RenameResult & { reason: string }
  send: Pane
  retry: Pane
  capture: { text: string }
  wait: Pane
  close: { closed: string[] }
  reopen: Pane
  dismiss: Nothing
  start: Pane & { warning?: string }
  history: HistoryPage
  projects: { projects: Project[] }
  preview: Preview
  reply: Reply
  worktreeList: WorktreeList
  worktreeOptions: { options?: WorktreeOptions }
  worktreeRemove: Removal
  worktreeRestore: { branch?: string; path: string; note?: string }
  worktreeForget: { paths: string[]; deletedSaves: number }
  showChanges: Nothing
  settings: SettingsState
  seen: Nothing
  focus: Pane
  zoom: Pane
  move: Pane
  moveTab: Nothing
  swap: Pane
  resizeSplit: Nothing
  evenSplits: Nothing
  busyPanes: { busy: BusyPane[] }
  doctor: Diagnosis
  launchOptions: LaunchOptions
  completeFolder: { folders: string[] }
  setColours: Nothing
  import: ImportReport
  importOffer: { offer?: ImportOffer }
  export: { text: string }
  announceAgent: { launch?: { args: string[]; env: Record<string, string> } }
  report: { title?: string }
  toolsListed: Nothing
  nextRename: Rename
}

export type OperationName = keyof typeof operationInputs
export type InputOf<N extends OperationName> = z.infer<(typeof operationInputs)[N]>
export type OutputOf<N extends OperationName> = OperationOutputs[N]
