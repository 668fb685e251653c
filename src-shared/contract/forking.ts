import { z } from 'zod'
import { AGENT_KINDS } from '../kinds.ts'
import { systemText } from '../settings.ts'
import { PANE_MODES } from './choices.ts'
import { operation } from './entry.ts'
import { answer, folder, optionalText, target } from './fields.ts'
import { intentFlag, PANES, setupFlags } from './panes.ts'

const likeSpawn = PANES.spawn.input.pick({
  intent: true,
  model: true,
  permissionMode: true,
  setup: true,
  trustSetup: true,
  split: true,
  down: true,
  tab: true,
  env: true,
})

export const FORKING = {
  fork: operation({
    input: z.strictObject({
      target,
      agent: systemText
        .min(1)
        .describe(`${AGENT_KINDS.join(', ')} or an agent from the settings, to take over from a brief.`)
        .optional(),
      worktree: systemText
        .min(1)
        .describe("A new branch. Its worktree starts with the original's commit and uncommitted changes.")
        .optional(),
      name: optionalText,
      prompt: optionalText.describe('Submitted once it is ready, after the brief if there is one.'),
      brief: optionalText.describe("Start from this, in place of the earlier turns or of Callsign's own brief."),
      mode: z.enum(PANE_MODES).describe("The default is the original's.").optional(),
      cwd: folder.describe("In place of the original's folder.").optional(),
      recreate: z.boolean().describe("First make the original's worktree again, if that has gone.").optional(),
      ...likeSpawn.shape,
    }),
    output: PANES.spawn.output,
    tool: {
      effect: 'runs',
      seldomUsed: true,
      description:
        'Opens a new conversation that carries on from an open or closed one, which stays as it is. With the same agent it has all the earlier turns. With another `agent` it starts from a brief, and at once begins a turn. It is placed and limited as a pane from `spawn` is.',
      arguments: (input) => input.omit({ env: true, trustSetup: true }),
    },
    command: {
      usage: 'fork <target>',
      summary: 'open a new conversation that carries on from this one, in the same agent or another',
      examples: [
        'callsign fork "Login bug" --worktree try/cookies --name "Login with cookies"',
        'callsign fork "Login bug" --agent codex',
        'callsign fork "Login bug" --agent codex --brief - < brief.md',
      ],
      flags: {
        '--agent <kind>': 'hand over to this agent, which starts from a brief',
        '--worktree <branch>': 'work in a new worktree, with a copy of the uncommitted changes',
        ...setupFlags,
        '--name <name>': 'its name (default: as "Login bug (fork)")',
        ...intentFlag,
        '--prompt <text>': 'submit this once it is ready, after any brief; "-" reads it from stdin',
        '--brief <text>': 'start from this brief of your own; "-" reads it from stdin',
        '--mode <mode>': "how it is shown (default: the original's way)",
        '--model <model>': 'another model, as the agent names it',
        '--permission-mode <mode>': 'another permission mode, such as plan or read-only',
        '--cwd <folder>': "work here, not in the original's folder",
        '--recreate': "first make the original's worktree again, if that has gone",
        '--split <target>': 'open to the right of this pane, not in a new tab',
        '--down': 'with --split: below it',
      },
    },
  }),

  brief: operation({
    input: z.strictObject({ target }),
    output: answer({ text: z.string(), path: z.string().describe('A file with the whole conversation, as Markdown.') }),
    tool: {
      effect: 'reads',
      seldomUsed: true,
      description:
        'Gives the brief that `fork` would start another agent from: the task, the latest prompts, the last reply, the to-do list and the changed files of an open or closed conversation.',
    },
    command: {
      usage: 'brief <target>',
      summary: 'print the brief that another agent would take over from',
      examples: ['callsign brief "Login bug" > brief.md'],
    },
  }),
}
