import { z } from 'zod'
import { systemText } from '../settings.ts'
import { operation } from './entry.ts'
import { answer, environment, folder, mark, nothing, optionalText, target } from './fields.ts'
import { conversation } from './schemas.ts'

const TOOL_LIMIT = 20

const importedRow = answer({ file: optionalText, where: z.string() })

export const HISTORY = {
  history: operation({
    input: z.strictObject({
      query: optionalText,
      /** Exactly this project. */
      project: systemText.optional(),
      /** Every project in or under this folder. */
      folder: folder.optional(),
      offset: z.int().nonnegative().optional(),
      limit: z.int().positive().optional(),
      /** The caller's variables, which can name stores that the core's do not. */
      env: environment.optional(),
      /** Waits a moment for what the agents have just written. */
      catchUp: z.boolean().optional(),
    }),
    output: answer({
      conversations: z.array(conversation),
      total: z.number(),
      /** Until it is false, the list and a search may both be short of something. */
      indexing: z.boolean(),
      /** How much of the waiting work is done, from 0 to 1. */
      progress: z.number().optional(),
      /** What could not be read. The conversations already known from there stay. */
      problems: z.array(answer({ path: z.string(), problem: z.string() })),
    }),
    tool: {
      effect: 'reads',
      description: `Lists the conversations on this machine, newest first, or with \`query\` searches their names, earlier names and what was said. It gives ${TOOL_LIMIT} unless \`limit\` is set. While \`indexing\` is true, some may be missing.`,
      arguments: (input) =>
        input
          .pick({ query: true, limit: true, offset: true })
          .extend({ project: folder.optional().describe('Only those in or under this folder.') }),
      defaults: () => ({ limit: TOOL_LIMIT }),
    },
    command: {
      usage: 'history [query...]',
      summary: 'list every conversation on this machine, or search their names and what was said',
      examples: ['callsign history --project .', 'callsign history redirect loop'],
      flags: {
        '--limit <number>': 'at most this many (default: 50)',
        '--offset <number>': 'after skipping this many',
        '--project <folder>': 'only those in or under this folder',
      },
    },
  }),

  projects: operation({
    input: nothing,
    output: answer({ projects: z.array(answer({ project: z.string(), total: z.number() })) }),
    tool: "a window's own",
  }),

  preview: operation({
    input: z.strictObject({
      target,
      query: optionalText.describe('Show those around the best match.'),
      from: z.int().nonnegative().describe('Show those from this place on, counting from 0.').optional(),
    }),
    output: answer({
      conversation,
      said: z.array(
        answer({
          by: z.enum(['user', 'agent']),
          text: z.string(),
          /** In milliseconds. */
          at: z.number().optional(),
        }),
      ),
      /** The place of the first of these among all the messages. */
      from: z.number(),
      total: z.number(),
      /** The place of the message that best matches the query. */
      match: z.number().optional(),
      /** History is still being read, so there may be more messages. */
      indexing: mark,
    }),
    tool: {
      effect: 'reads',
      seldomUsed: true,
      description:
        "Reads up to 30 of a conversation's messages, without tool calls: the last ones, unless told otherwise. Very long ones are cut.",
    },
    command: {
      usage: 'preview <target>',
      summary: 'print what was said in a conversation: its last messages, unless told otherwise',
      examples: ['callsign preview "Login bug" --query cookie'],
      flags: {
        '--query <text>': 'the messages around the best match',
        '--from <number>': 'the messages from this place on, counting from 0',
      },
    },
  }),

  import: operation({
    input: z.strictObject({ files: z.array(systemText.min(1)).min(1), force: z.boolean().optional() }),
    output: answer({
      /** Rows whose name is now the conversation's. */
      taken: z.number(),
      /** Rows that lost to the name that the conversation has, or repeat it. */
      kept: z.number(),
      unreadable: z.number(),
      problems: z.array(importedRow.extend({ problem: z.string() })),
      /** The kept rows whose name is not the conversation's, and why each lost. */
      differing: z
        .array(
          importedRow
            .required()
            .extend({ sessionId: z.string(), offered: z.string(), kept: z.string(), reason: z.string() }),
        )
        .optional(),
      /** The copies of the files as they came. */
      backups: z.array(z.string()),
    }),
    tool: "the user's to decide",
    command: {
      usage: 'import <files...>',
      summary: "take in names from Callsign's JSON or CSV, or from Freshell's files",
      examples: ['callsign import names.csv'],
      flags: { '--force': 'take the rows that would lose too, as renames of your own' },
    },
  }),

  importOffer: operation({
    input: z.strictObject({ decline: z.boolean().optional() }),
    output: answer({ offer: answer({ files: z.array(z.string()), conversations: z.number() }).optional() }),
    tool: "a window's own",
  }),

  export: operation({
    input: z.strictObject({ format: z.enum(['json', 'csv']).optional() }),
    output: answer({ text: z.string() }),
    tool: 'for people',
    command: {
      usage: 'export',
      summary: "print every conversation's name",
      examples: ['callsign export --format csv > names.csv'],
      flags: { '--format <format>': { default: 'json' } },
    },
  }),
}
