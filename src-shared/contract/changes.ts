import { z } from 'zod'
import { systemText } from '../settings.ts'
import { operation } from './entry.ts'
import { answer, folder, mark, nothing, optionalText, target } from './fields.ts'
import { pane } from './schemas.ts'

const tool = "a window's own"

/** From the checkout's root, with forward slashes. */
const path = systemText.min(1)
const uncommitted = z.boolean().describe('Only what has not been committed.').optional()
const inCheckout = { cwd: folder, uncommitted }

const changedFile = answer({
  path: z.string(),
  /** Of a renamed file. */
  from: optionalText,
  status: z.enum(['added', 'modified', 'deleted', 'renamed', 'untracked', 'conflicted']),
  added: z.number(),
  removed: z.number(),
  binary: mark,
})

const changes = answer({
  base: z.string().describe('The branch that it is compared with, from the point where the two parted.'),
  commits: z.number(),
  files: z.array(changedFile),
  omitted: z.number().describe('How many untracked files are left out, when there are thousands.').optional(),
  patch: optionalText,
})

const commentFields = {
  path,
  /** `old` is for lines that were removed. */
  side: z.enum(['old', 'new']),
  firstLine: z.int().min(1),
  lastLine: z.int().min(1),
  /** Those lines as they were when it was written. */
  quote: z.string(),
  text: z.string().min(1),
}

export const CHANGES = {
  changes: operation({
    input: z.strictObject({
      target: target.optional(),
      cwd: folder.describe('A folder of the worktree, in place of a target.').optional(),
      uncommitted,
      patch: z.boolean().describe('Give the unified diff too, if it is within 8 MiB.').optional(),
    }),
    output: changes,
    tool: {
      effect: 'reads',
      description:
        "Lists what a pane's worktree holds that its base does not: its commits, and each changed file, whether committed or not.",
    },
    command: {
      usage: 'changes [target]',
      summary: 'what a worktree holds that its base does not',
      examples: ['callsign changes "Login bug"', 'callsign changes --uncommitted --patch'],
      flags: {
        '--cwd <folder>': 'any folder of the worktree, in place of a target (default: here)',
        '--uncommitted': 'only what has not been committed',
        '--patch': 'print the diff too, for git apply (up to 8 MiB)',
      },
    },
  }),

  /** Gives the Changes pane of the checkout that this pane or folder is in, which it opens if there is none. */
  openChanges: operation({
    input: z.union([z.strictObject({ target }), z.strictObject({ cwd: folder })]),
    output: pane,
    tool,
  }),

  /**
   * All that a Changes pane lists. With `after`, it answers once there is a `version` other than that, or with the
   * same one when its connection has made several such requests since. A window's waits while `showChanges` leaves it out.
   */
  review: operation({
    input: z.strictObject({ ...inCheckout, after: optionalText }),
    output: changes.omit({ patch: true }).extend({
      version: z.string(),
      files: z.array(
        changedFile.extend({
          /** Differs whenever its diff may. */
          version: z.string(),
          /** The user has marked this version of it. */
          viewed: mark,
        }),
      ),
      /** Each is at the lines that have its quote now. One that is `outdated` has none, and is where it was written. */
      comments: z.array(answer({ id: z.string(), ...commentFields, outdated: mark })),
    }),
    tool,
  }),

  fileChanges: operation({
    input: z.strictObject({
      ...inCheckout,
      path,
      from: path.optional(),
      /** Give it although it is `large` or `generated`. */
      unfold: z.boolean().optional(),
      /** With every line of the file around the changed ones. */
      wholeFile: z.boolean().optional(),
    }),
    output: answer({
      /** Unified hunks, from the first `@@`. It is empty when no line differs, and a binary file has none. */
      patch: optionalText,
      /** Why there is no patch. One that is `too large` cannot be unfolded. */
      folded: z.enum(['large', 'generated', 'too large']).optional(),
      /** What the lines do not show, such as a change of mode. */
      note: optionalText,
      /** As `data:` addresses. */
      images: answer({ old: optionalText, new: optionalText }).optional(),
    }),
    tool,
  }),

  /** `version` is the file's in `review`. With none, the mark is taken off. */
  markViewed: operation({
    input: z.strictObject({ ...inCheckout, path, version: optionalText }),
    output: nothing,
    tool,
  }),

  /** With `id`, it replaces that comment. */
  saveComment: operation({
    input: z.strictObject({ cwd: folder, id: optionalText, ...commentFields }),
    output: answer({ id: z.string() }),
    tool,
  }),

  deleteComment: operation({ input: z.strictObject({ cwd: folder, id: z.string() }), output: nothing, tool }),

  /** Submits them to that agent as one prompt. They are kept until it has taken it. */
  sendComments: operation({
    input: z.strictObject({ cwd: folder, target }),
    output: answer({ sent: z.number() }),
    tool,
  }),

  /** Puts a file back as it is on the diff's old side, unless it has changed since `version`. */
  discardFile: operation({
    input: z.strictObject({ ...inCheckout, path, from: path.optional(), version: z.string() }),
    output: answer({ undoId: z.string() }),
    tool,
  }),

  undoDiscard: operation({ input: z.strictObject({ cwd: folder, undoId: z.string() }), output: nothing, tool }),
}
