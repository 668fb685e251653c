import { z } from 'zod'
import { systemText } from '../settings.ts'
import { operation } from './entry.ts'
import { answer, environment, folder, mark, optionalText } from './fields.ts'
import { pullRequest } from './pull-request.ts'
import { pane } from './schemas.ts'
import { branch, cwdFlag, taskCost } from './worktrees.ts'

const words = systemText.regex(/\S/, 'cannot be empty')

export const TASKS = {
  /** A repository's checkouts. With `after`, it waits for that `version` to be out of date, or for something to happen. */
  taskList: operation({
    input: z.strictObject({ cwd: folder, after: optionalText }),
    output: answer({
      version: z.string(),
      /** It changes when `worktreeList` would have other worktrees that have gone. */
      goneVersion: z.string(),
      /** The saves to list beside these tasks. One that is being made or restored would show its task twice. */
      savedIds: z.array(z.string()),
      tasks: z.array(pane.shape.worktree.unwrap().extend({ merged: mark, cost: taskCost.optional() })),
    }),
    tool: "a window's own",
  }),

  /** What `worktreePullRequest` would do. It refuses as that would, if gh or a remote is lacking. */
  pullRequestOptions: operation({
    input: z.strictObject({ cwd: folder, branch }),
    output: answer({
      remote: z.string(),
      base: optionalText,
      /** Those of the one that is open, or else what is suggested. */
      title: z.string(),
      body: z.string(),
      pullRequest: pullRequest.optional(),
      /** Commits of the base that its remote lacks, which the pull request would have too. */
      unpushedInBase: z.number(),
    }),
    tool: "a window's own",
  }),

  worktreePullRequest: operation({
    input: z.strictObject({
      cwd: folder,
      branch,
      title: words.optional(),
      body: systemText.optional(),
      /** For what is not committed yet. */
      message: words.optional(),
      base: systemText.min(1).optional(),
      draft: z.boolean().optional(),
      env: environment.optional(),
    }),
    output: answer({ pullRequest, created: z.boolean(), remote: z.string(), output: optionalText }),
    tool: "the user's to decide",
    command: {
      usage: 'pr <branch>',
      summary: 'commit, push, and open or update its pull request with gh',
      examples: ['callsign worktree pr feat/invoices --title "Add invoices" --draft'],
      flags: {
        ...cwdFlag,
        '--title <text>': 'its title',
        '--body <text>': "its description (default: the repository's template, or the commits)",
        '--message <text>': "for what is not committed yet (default: its conversation's name)",
        '--base <branch>': 'ask to merge into this branch, not the one that it began from',
        '--draft': 'open it as a draft',
      },
    },
  }),
}
