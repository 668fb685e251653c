import { z } from 'zod'
import { systemText } from '../settings.ts'
import { operation } from './entry.ts'
import { answer, environment, folder, mark, optionalText } from './fields.ts'
import { branch, cwdFlag, optionalCwd, removal, taskCost } from './worktrees.ts'

const message = systemText.regex(/\S/, 'cannot be empty')
const output = optionalText.describe("What git and the repository's hooks printed.")

/** Their commands are under `callsign worktree`. */
export const LANDING = {
  worktreeCommit: operation({
    input: z.strictObject({ cwd: folder, branch, message, env: environment.optional() }),
    output: answer({ commit: z.string(), output }),
    tool: 'for people',
    command: {
      usage: 'commit <branch> <message>',
      summary: 'commit all that has changed in one, new files included',
      examples: ['callsign worktree commit feat/invoices "Add invoices"'],
      flags: cwdFlag,
    },
  }),

  /** What a commit or a finish would start from. */
  landingOptions: operation({
    input: z.strictObject({ cwd: folder, branch }),
    output: answer({
      path: z.string(),
      branch: optionalText,
      base: z.string(),
      /** The local branch that a finish merges into, if the base is or stands for one. */
      into: optionalText,
      /** How many the base lacks, and the subjects of those that are not merges, oldest first. */
      commits: z.number(),
      subjects: z.array(z.string()),
      uncommittedFiles: z.number(),
      /** What a finish uses when it is given none. */
      message: z.string(),
      cost: taskCost.optional(),
      /** The panes whose agents are at work there. */
      workingPaneIds: z.array(z.string()),
    }),
    tool: "a window's own",
  }),

  worktreeFinish: operation({
    input: z.strictObject({
      cwd: folder,
      branch,
      message: message.describe('For what is not committed yet, and for a squashed commit.').optional(),
      squash: z.boolean().describe('Land it as one commit.').optional(),
      keep: z.boolean().describe('Leave the worktree and its branch.').optional(),
      force: z.boolean().describe('Close its panes, and save its ignored files.').optional(),
      base: systemText.min(1).describe('The branch to merge into, if not the one that it began from.').optional(),
      /** Only clear it away, and refuse unless all of it has been merged already. */
      ifMerged: z.boolean().optional(),
      env: environment.optional(),
    }),
    output: answer({
      base: z.string(),
      commit: z.string().describe('Where the base is now.'),
      removed: z.boolean(),
      branch: z.string(),
      path: z.string(),
      /** The base had all of it already, and did not move. */
      wasMerged: mark,
      cost: taskCost.optional(),
      output,
      /** What went otherwise than planned after the merge. */
      warning: optionalText,
      ...removal.pick({ savedId: true, closedPaneIds: true }).shape,
    }),
    tool: {
      effect: 'destroys',
      seldomUsed: true,
      description:
        "Commits a worktree's changes, merges its branch into its base, and removes the worktree and the branch. It refuses while an agent works there. A conflict changes nothing, and gives MERGE_CONFLICT with the `files`. With a pane open there, it needs `force` or `keep`.",
      arguments: (input) => input.omit({ env: true, ifMerged: true }).extend(optionalCwd),
    },
    command: {
      usage: 'finish <branch>',
      summary: 'commit, merge into its base, and remove the worktree and the branch',
      examples: ['callsign worktree finish feat/invoices --squash --message "Add invoices"'],
      flags: {
        ...cwdFlag,
        '--message <text>': "for what is not committed yet, and for --squash (default: its conversation's name)",
        '--squash': 'land it as one commit',
        '--keep': 'leave the worktree and its branch',
        '--force': 'close its panes and save its ignored files first',
        '--base <branch>': 'merge into this branch, not the one that it began from',
      },
    },
  }),

  worktreeUnfinish: operation({
    input: z.strictObject({ cwd: folder, branch, env: environment.optional() }),
    output: answer({ base: z.string(), branch: z.string(), path: z.string(), note: optionalText }),
    tool: "the user's to decide",
    command: {
      usage: 'unfinish <branch>',
      summary: 'undo a finish: take the merge off the base, and bring back the branch and the worktree',
      examples: ['callsign worktree unfinish feat/invoices'],
      flags: cwdFlag,
    },
  }),
}
