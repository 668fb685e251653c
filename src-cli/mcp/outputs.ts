import { z } from 'zod'
import type { OperationName, OutputOf } from '../../src-shared/contract/operations.ts'
import { AGENT_KINDS, PANE_KINDS } from '../../src-shared/kinds.ts'
import { PANE_STATES, TURN_OUTCOMES } from '../../src-shared/model.ts'
import { NAME_SOURCES } from '../../src-shared/names.ts'
import { LOSS_LABELS, type Loss } from '../../src-shared/worktrees.ts'

/* Each allows more fields, since a later core may add some. The compiler holds them to the operations' types. */

const mark = z.literal(true).optional()
const text = z.string().optional()

const name = z.looseObject({
  text: z.string(),
  source: z.enum(NAME_SOURCES).describe('Who gave it, lowest rank first.'),
  revision: z.number(),
  sync: z.enum(['pending', 'synced', 'unsynced', 'unsupported']).optional(),
  syncReason: text,
  titleProblem: text,
})

const worktree = z.looseObject({ path: z.string(), branch: text, detached: mark, main: mark })

const pane = z.looseObject({
  id: z.string(),
  tabId: z.string(),
  kind: z.enum(PANE_KINDS),
  title: z.string(),
  cwd: z.string(),
  project: z.string(),
  worktree: worktree.optional(),
  pid: z.number().optional(),
  state: z.enum(PANE_STATES),
  lastTurn: z
    .looseObject({ outcome: z.enum(TURN_OUTCOMES), error: text })
    .describe("How an agent's last turn ended. An idle agent has not always succeeded.")
    .optional(),
  unsent: z
    .looseObject({ text: z.string(), reason: z.string() })
    .describe('The prompt that it was spawned with, which it has not taken.')
    .optional(),
  name: name.optional(),
  sessionId: text.describe('Present only when the conversation is safe to resume.'),
  sessionUnknown: text.describe("Why an agent's pane has no sessionId."),
  startedBy: text.describe('The pane of the agent that started it, or "mcp" for an agent outside Callsign.'),
  exitCode: z.number().optional(),
  error: text,
})

const conversation = z.looseObject({
  provider: z.enum(AGENT_KINDS),
  sessionId: z.string(),
  handle: z.string(),
  name,
  directory: z.string(),
  project: z.string(),
  updatedAt: z.string(),
  paneId: text.describe('The pane that it is open in.'),
  archived: mark,
  gone: mark.describe('Its log has been deleted, so it cannot be resumed.'),
  snippet: text,
  formerName: text,
})

const lossKinds = Object.keys(LOSS_LABELS) as Loss['kind'][]

export const toolOutputs = {
  list: z.looseObject({
    tabs: z.array(z.looseObject({ id: z.string(), title: z.string(), paneIds: z.array(z.string()) })),
    panes: z.array(pane),
  }),
  show: z.union([pane, conversation]).meta({ type: 'object' }),
  spawn: pane.extend({
    setupSkipped: text.describe("The repository's set-up command, which the user has not agreed to."),
    warning: text,
  }),
  rename: z.looseObject({ accepted: z.boolean(), name: name.describe('The name that won.'), reason: z.string() }),
  send: pane,
  retry: pane,
  wait: pane,
  reply: z.looseObject({ text: z.string(), truncated: mark, unfinished: mark, conversation }),
  capture: z.looseObject({ text: z.string() }),
  start: pane,
  close: z.looseObject({ closed: z.array(z.string()) }),
  history: z.looseObject({
    conversations: z.array(conversation),
    total: z.number(),
    indexing: z.boolean(),
    problems: z.array(z.looseObject({ path: z.string(), problem: z.string() })),
  }),
  preview: z.looseObject({
    conversation,
    said: z.array(z.looseObject({ by: z.enum(['user', 'agent']), text: z.string() })),
    from: z.number(),
    total: z.number(),
  }),
  focus: pane,
  zoom: pane,
  move: pane,
  swap: pane,
  worktreeList: z.looseObject({
    project: z.string(),
    worktrees: z.array(worktree),
    gone: z.array(worktree),
    unknown: text,
  }),
  worktreeRemove: z.looseObject({
    branch: text,
    path: z.string(),
    losses: z.array(z.looseObject({ kind: z.enum(lossKinds), what: z.string() })),
    discarded: z.array(z.string()),
    savedIn: text,
    listing: text,
  }),
  worktreeRestore: z.looseObject({ branch: text, path: z.string(), note: text }),
} satisfies { [N in OperationName]?: z.ZodType<OutputOf<N>> }
