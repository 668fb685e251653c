import { z } from 'zod'
import { request } from './chat-schemas.ts'
import { MAX_BROADCAST } from '../limits.ts'
import { PANE_STATES } from './choices.ts'
import { operation } from './entry.ts'
import { answer, mark, nothing, optionalText, target } from './fields.ts'
import { conversation, pane } from './schemas.ts'

/** Node's timers overflow at about 24 days. */
const timeout = z.number().nonnegative().max(2_000_000).optional()
const timeoutFlag = { '--timeout <seconds>': 'give up after this long' }

/** An agent has finished, needs an answer or has ended. */
const AT_REST = ['idle', 'blocked', 'exited', 'failed'] as const

const message = {
  text: z.string(),
  wait: z.boolean().describe('Begin a turn of its own, and return when that ends or blocks.').optional(),
  queue: z
    .boolean()
    .describe('For an agent: return at once, and submit it when the turns before it have ended.')
    .optional(),
  raw: z.boolean().describe('Send exactly these characters as keys, with no Enter and no checks.').optional(),
  timeout,
}

export const TALKING = {
  send: operation({
    input: z.strictObject({ target, ...message }),
    output: pane,
    tool: {
      effect: 'runs',
      description:
        'Submits text to a pane once its program is ready, waking it if it is asleep. A working agent gets it at once, unless `wait` or `queue` is set. It refuses with BLOCKED when an agent shows a dialog, and with DRAFT when someone has text there that is not yet submitted. In a pane whose state is "running" either can be missed, so `capture` it first if in doubt. `raw` skips those checks, and can answer a permission dialog: do that only if the user has told you to. A TIMEOUT says whether the text was submitted. With `wait` it gives TURN_FAILED if the turn ends in an error. For a shell, `wait` returns when the command has ended and its output has stopped; on Windows, as soon as its output pauses.',
    },
    command: {
      usage: 'send <target> [text]',
      summary: 'submit text once the program is ready for it; "-" or none reads it from stdin',
      examples: [
        'callsign send Review "Check the last commit" --wait',
        'callsign send Review "Then run the tests" --queue',
        'callsign send Auth "Rebase on main" --also Billing Search --queue',
        'git diff | callsign send Review',
        `callsign send Review --raw "$(printf '\\033')"`,
      ],
      flags: {
        '--wait': 'return when the turn that it began ends or blocks',
        '--queue': {
          help: 'return at once; submit it when the turns before it have ended',
          conflicts: ['wait', 'raw'],
        },
        '--also <targets...>': 'send it to these panes too',
        '--raw': { help: 'send just those bytes, with no Enter; a "-" is then a dash', conflicts: 'wait' },
        ...timeoutFlag,
      },
    },
  }),

  /** On the command line, `send --also`. */
  broadcast: operation({
    input: z.strictObject({ targets: z.array(target).min(1).max(MAX_BROADCAST), ...message }),
    output: answer({
      results: z.array(
        answer({
          target: z.string(),
          pane: pane.optional(),
          error: answer({ code: z.string(), message: z.string() }).optional(),
        }),
      ),
    }),
    tool: {
      effect: 'runs',
      seldomUsed: true,
      description:
        'Does what `send` does for several panes at once. Each result has its `pane` or its `error`, and one that fails does not hold back the others.',
    },
  }),

  /** All of a pane's `asking`, which has the same id. */
  request: operation({
    input: z.strictObject({ target }),
    output: answer({ request: request.optional() }),
    tool: "a window's own",
  }),

  answer: operation({
    input: z.strictObject({
      target,
      /** Each is a choice's id or label. With none, `text` answers a question. */
      choices: z.array(z.string()),
      request: optionalText,
      text: optionalText,
    }),
    output: pane,
    tool: "the user's to decide",
    command: {
      usage: 'answer <target>',
      summary: 'answer what an agent asks',
      examples: [
        'callsign answer Review allow',
        'callsign answer Review deny --text "Use the staging database"',
        'callsign answer Review Postgres --request "$id"',
      ],
      arguments: { '[choices...]': '"allow", "deny", or the id or label of a choice' },
      flags: {
        '--request <id>': 'only if this is still what it asks',
        '--text <text>': 'why you deny it, or your own answer to a question',
      },
    },
  }),

  interrupt: operation({
    input: z.strictObject({ target, timeout }),
    output: pane,
    tool: {
      effect: 'changes',
      seldomUsed: true,
      description:
        'Ends the turn that an agent has under way, denying what it asks, and returns once it has ended. One with no turn is left alone. A pane whose state is "running" gives UNSUPPORTED.',
    },
    command: {
      usage: 'interrupt <target>',
      summary: "end an agent's turn",
      examples: ['callsign interrupt Review'],
      flags: timeoutFlag,
    },
  }),

  retry: operation({
    input: z.strictObject({
      target,
      discard: z.boolean().describe('Drop its unsent prompt instead.').optional(),
      timeout,
    }),
    output: pane,
    tool: {
      effect: 'runs',
      description:
        "Submits a pane's `unsent` prompt, or has its agent take up a turn that failed or was interrupted. It starts the pane first if need be. Follow it with `wait`.",
    },
    command: {
      usage: 'retry <target>',
      summary: 'send a first prompt that was not taken, or take up a turn that failed or was cut off',
      examples: ['callsign retry Review'],
      flags: { '--discard': 'drop the unsent prompt instead', ...timeoutFlag },
    },
  }),

  continueAll: operation({
    input: nothing,
    output: answer({
      continued: z.array(pane),
      failed: z.array(answer({ paneId: z.string(), title: z.string(), error: z.string() })),
    }),
    tool: "the user's to decide",
    command: {
      usage: 'continue-all',
      summary: 'take up every turn that was cut off, as by a stop or a reboot',
      examples: ['callsign continue-all'],
    },
  }),

  wait: operation({
    input: z.strictObject({
      target: z.union([target, z.array(z.string().min(1)).min(1).describe('Several of them.')]),
      state: z.array(z.enum(PANE_STATES)).min(1).optional(),
      text: optionalText.describe(
        'In place of state: a JavaScript regular expression to find in the last 2,000 lines.',
      ),
      timeout,
    }),
    output: pane,
    tool: {
      effect: 'reads',
      description:
        'Waits for one pane, or the first of several, to be in one of the states or to show the text, and returns that pane. One with `queued` prompts counts as idle only once they have run, or with `queuePaused`. One that is so already counts, so leave out those that you have dealt with. With neither `state` nor `text` it waits until an agent has finished (idle), needs an answer (blocked) or has ended: then check its `lastTurn` and `unsent`. A shell, or an agent that gives no state, is only ever "running": wait for its text. A sleeping agent counts as idle, and is woken if it is the one returned. It gives EXITED if a pane ends while you wait for something else; after TIMEOUT, call it again.',
      defaults: ({ text }) => (text === undefined ? { state: [...AT_REST] } : {}),
    },
    command: {
      usage: 'wait <targets...>',
      summary: 'wait for a state, or for text; of several panes, print the first',
      examples: [
        'callsign wait Auth Billing Search --state idle,blocked',
        `callsign wait Server --text 'listening on' --timeout 30`,
      ],
      flags: {
        '--state <states>': { help: 'one or more, such as idle,blocked', conflicts: 'text' },
        '--text <regex>': 'a JavaScript regular expression',
        ...timeoutFlag,
      },
    },
  }),

  reply: operation({
    input: z.strictObject({ target }),
    output: answer({
      text: z.string(),
      truncated: mark,
      /** Its turn has not ended, or has failed, so this may not be its answer. */
      unfinished: mark,
      conversation,
    }),
    tool: {
      effect: 'reads',
      description:
        "Reads an agent's last message from its transcript, for an open or a closed conversation. It gives NO_REPLY if there is none since the last prompt, and sets `unfinished` while the turn goes on. After a turn that was interrupted or failed, it may be a remark from the middle of that turn. For a shell, or an agent with no sessionId, use `capture`.",
    },
    command: {
      usage: 'reply <target>',
      summary: "print an agent's last reply, from its transcript",
      examples: ['callsign reply Review > review.md'],
    },
  }),

  capture: operation({
    input: z.strictObject({
      target,
      lines: z.int().positive().describe('The last lines instead, scrollback included.').optional(),
    }),
    output: answer({ text: z.string() }),
    tool: {
      effect: 'reads',
      description:
        "Reads a pane's screen as plain text. Use it for a shell, or for a blocked agent that has no `asking`. `reply` is better for an agent's answer.",
    },
    command: {
      usage: 'capture <target>',
      summary: "print a pane's screen as plain text",
      examples: ['callsign capture Server --lines 200'],
      flags: { '--lines <number>': 'the last lines instead, scrollback included' },
    },
  }),
}
