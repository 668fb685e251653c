import type { ToolAnnotations } from '@modelcontextprotocol/server'
import { resolve } from 'node:path'
import { z } from 'zod'
import { operationInputs as inputs, type InputOf, type OperationName } from '../../src-shared/contract/operations.ts'
import { callerEnvironment, historyInput, spawnFolder } from '../call.ts'
import type { toolOutputs } from './outputs.ts'

export type ToolName = keyof typeof toolOutputs

export interface Tool<N extends OperationName> {
  description: string
  annotations: ToolAnnotations
  input: z.ZodObject
  /** Adds what only this process knows, such as its folder. */
  toInput(args: unknown): InputOf<N>
}

/** Why an operation is no tool. */
type Withheld =
  "a window's own" | 'between Callsign and the agents that it follows' | "the user's to decide" | 'for people'

const READS: ToolAnnotations = { readOnlyHint: true, destructiveHint: false, openWorldHint: false }
const CHANGES: ToolAnnotations = { readOnlyHint: false, destructiveHint: false, openWorldHint: false }
const DESTROYS: ToolAnnotations = { ...CHANGES, destructiveHint: true }
/** What a program does with a prompt or a command is anything. */
const RUNS: ToolAnnotations = { ...DESTROYS, openWorldHint: true }

const HISTORY_LIMIT = 20

function tool<N extends ToolName, S extends z.ZodObject>(
  annotations: ToolAnnotations,
  input: S,
  toInput: (args: z.output<S>) => InputOf<N>,
  description: string,
): Tool<N> {
  return { annotations, input, description, toInput: (args) => toInput(args as z.output<S>) }
}

const same = <T>(args: T): T => args
const cwd = inputs.spawn.shape.cwd.describe(
  'A folder of the repository. The default is the one that you were started in.',
)
const inRepository = <T extends { cwd?: string }>(args: T): T & { cwd: string } => ({
  ...args,
  cwd: resolve(args.cwd ?? '.'),
})

/** Every operation has a row, so that none is left out by accident. `waitSeconds` is within what the client allows. */
export function toolsFor(waitSeconds: number): { [N in OperationName]: N extends ToolName ? Tool<N> : Withheld } {
  const timeout = inputs.wait.shape.timeout
    .unwrap()
    .default(waitSeconds)
    .describe('In seconds. Your client may give up on a call that is longer than the default.')
  return {
    list: tool(
      READS,
      inputs.list,
      same,
      'Lists the open tabs and panes. `sessionId` is present only when it is safe to resume: the agent has said which conversation the pane holds, and has saved it. Otherwise it is absent, and for an agent `sessionUnknown` says why. A shell has neither.',
    ),
    show: tool(
      READS,
      inputs.show,
      same,
      'Describes one pane, or a conversation that is not open. The target "." is your own pane, if you run in one.',
    ),
    spawn: tool(
      RUNS,
      inputs.spawn
        .omit({ env: true, trustSetup: true, fromMain: true })
        .extend({ cwd: cwd.describe('The default is the folder that you were started in.') }),
      (args) => ({ ...args, cwd: spawnFolder(args), env: callerEnvironment() }),
      'Opens a pane with an agent or a shell, or resumes a closed conversation by name or id. It takes no focus. Without `tab` or `split`, if you run in a pane it opens beside you, until six are there; otherwise it gets a tab of its own. It returns before the prompt has been answered: follow it with `wait`, then `reply`. A new agent may first block on a trust or log-in dialog, which is for the user to answer. The user limits how many panes agents may have open, and past that it refuses with LIMIT.',
    ),
    rename: tool(
      CHANGES,
      inputs.rename,
      same,
      'Names a conversation, open or closed, or a plain pane or tab. Unless `intent` is "user" it is a suggestion, which replaces only a name made from the first prompt or the folder. The answer has the name that won, which may not be yours, and the reason.',
    ),
    send: tool(
      RUNS,
      inputs.send.extend({ timeout }),
      same,
      'Submits text to a pane once its program is ready, waking it if it is asleep. A working agent gets it at once, unless `wait` is set. It refuses with BLOCKED when an agent shows a dialog, and with DRAFT when someone has text there that is not yet submitted. In a pane whose state is "running" either can be missed, so `capture` it first if in doubt. `raw` skips those checks, and can answer a permission dialog: do that only if the user has told you to. A TIMEOUT says whether the text was submitted. With `wait` it gives TURN_FAILED if the turn ends in an error. For a shell, `wait` returns when the command has ended and its output has stopped; on Windows, as soon as its output pauses.',
    ),
    retry: tool(
      RUNS,
      inputs.retry.extend({ timeout }),
      same,
      "Submits a pane's `unsent` prompt, or has its agent take up a turn that failed or was interrupted. It starts the pane first if need be. Follow it with `wait`.",
    ),
    wait: tool(
      READS,
      inputs.wait.extend({ timeout }),
      (args) => ({
        ...args,
        state: args.state ?? (args.text === undefined ? ['idle', 'blocked', 'exited', 'failed'] : undefined),
      }),
      'Waits for one pane, or the first of several, to be in one of the states or to show the text, and returns that pane. One that is so already counts, so leave out those that you have dealt with. With neither `state` nor `text` it waits until an agent has finished (idle), needs an answer (blocked) or has ended: then check its `lastTurn` and `unsent`. A shell, or an agent that gives no state, is only ever "running": wait for its text. It wakes a sleeping pane. It gives EXITED if a pane ends while you wait for something else; after TIMEOUT, call it again.',
    ),
    reply: tool(
      READS,
      inputs.reply,
      same,
      "Reads an agent's last message from its transcript, for an open or a closed conversation. It gives NO_REPLY if there is none since the last prompt, and sets `unfinished` while the turn goes on. After a turn that was interrupted or failed, it may be a remark from the middle of that turn. For a shell, or an agent with no sessionId, use `capture`.",
    ),
    capture: tool(
      READS,
      inputs.capture,
      same,
      "Reads a pane's screen as plain text. Use it for a shell, or to see what a blocked agent asks. `reply` is better for an agent's answer.",
    ),
    start: tool(
      RUNS,
      inputs.start,
      (args) => ({ ...args, cwd: args.cwd && resolve(args.cwd) }),
      "Wakes a sleeping pane, or runs an ended one's program again. A running one is left alone.",
    ),
    close: tool(
      DESTROYS,
      inputs.close,
      same,
      'Closes a pane and ends its program at once, even in the middle of a turn. A conversation that has a sessionId keeps its name and can be resumed. Its worktree stays.',
    ),
    history: tool(
      READS,
      inputs.history
        .pick({ query: true, limit: true, offset: true })
        .extend({ project: cwd.describe('Only those in or under this folder.') }),
      (args) => historyInput({ limit: HISTORY_LIMIT, ...args }),
      `Lists the conversations on this machine, newest first, or with \`query\` searches their names, earlier names and what was said. It gives ${HISTORY_LIMIT} unless \`limit\` is set. While \`indexing\` is true, some may be missing.`,
    ),
    preview: tool(
      READS,
      inputs.preview,
      same,
      "Reads up to 30 of a conversation's messages, without tool calls: the last ones, unless told otherwise. Very long ones are cut.",
    ),
    focus: tool(
      CHANGES,
      inputs.focus.omit({ reveal: true }),
      (args) => ({ ...args, reveal: true }),
      "Takes the user's window, and their keyboard, to a pane; with no window open, the next one. Use it only when they ask.",
    ),
    zoom: tool(CHANGES, inputs.zoom, same, 'As `focus`, and shows that pane alone in its tab.'),
    move: tool(CHANGES, inputs.move, same, 'Moves a pane beside another, or with no `split` to a tab of its own.'),
    swap: tool(CHANGES, inputs.swap, same, 'Exchanges the places of two panes.'),
    worktreeList: tool(
      READS,
      inputs.worktreeList.extend({ cwd }),
      inRepository,
      "Lists a repository's git worktrees, and those that have gone.",
    ),
    worktreeRemove: tool(
      DESTROYS,
      inputs.worktreeRemove.extend({ cwd }),
      inRepository,
      "Removes a branch's worktree; the branch stays. It refuses with WOULD_LOSE_WORK if that holds uncommitted work or an open pane, unless `force` is set. Ignored folders such as node_modules are deleted and not saved.",
    ),
    worktreeRestore: tool(
      CHANGES,
      inputs.worktreeRestore.omit({ env: true, savedId: true }).extend({ cwd }),
      (args) => ({ ...inRepository(args), env: callerEnvironment() }),
      'Brings back a removed worktree with its saved work, or makes it again from its branch.',
    ),

    announceAgent: 'between Callsign and the agents that it follows',
    nextRename: 'between Callsign and the agents that it follows',
    report: 'between Callsign and the agents that it follows',
    toolsListed: 'between Callsign and the agents that it follows',
    busyPanes: "a window's own",
    completeFolder: "a window's own",
    dismiss: "a window's own",
    evenSplits: "a window's own",
    importOffer: "a window's own",
    launchOptions: "a window's own",
    projects: "a window's own",
    resizeSplit: "a window's own",
    seen: "a window's own",
    setColours: "a window's own",
    showChanges: "a window's own",
    worktreeOptions: "a window's own",
    import: "the user's to decide",
    moveTab: "the user's to decide",
    reopen: "the user's to decide",
    settings: "the user's to decide",
    stop: "the user's to decide",
    worktreeForget: "the user's to decide",
    doctor: 'for people',
    export: 'for people',
    // Its answer holds the token, which must not reach a model.
    status: 'for people',
  }
}
