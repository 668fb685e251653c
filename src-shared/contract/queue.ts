import { z } from 'zod'
import { operation } from './entry.ts'
import { nothing, target } from './fields.ts'
import { pane } from './schemas.ts'

const item = z.string().min(1).describe('The id of one of the pane\'s `queued`, or its place there, from "1".')

/** What can be done with the prompts that `send` has queued. */
export const QUEUE = {
  queueList: operation({
    input: z.strictObject({ target }),
    output: pane,
    tool: 'for people',
    command: {
      usage: 'list <target>',
      summary: "list a pane's queued prompts, and say what they wait for",
      examples: ['callsign queue list Review'],
    },
  }),

  queueEdit: operation({
    input: z.strictObject({ target, item, text: z.string() }),
    output: pane,
    tool: {
      effect: 'runs',
      seldomUsed: true,
      description: "Replaces the text of one of a pane's `queued` prompts. It gives NOT_FOUND if that has been sent.",
    },
    command: {
      usage: 'edit <target> <item> [text]',
      summary: 'replace the text of a prompt, given by its place or id; "-" or none reads it from stdin',
      examples: ['callsign queue edit Review 2 "Check the tests too"'],
    },
  }),

  queueRemove: operation({
    input: z.strictObject({ target, item: item.optional(), all: z.boolean().describe('In place of item.').optional() }),
    output: pane,
    tool: {
      effect: 'destroys',
      seldomUsed: true,
      description: "Takes a prompt out of a pane's `queued`. It gives NOT_FOUND if that has been sent.",
    },
    command: {
      usage: 'remove <target> [item]',
      summary: 'take a prompt out of the queue',
      examples: ['callsign queue remove Review 2', 'callsign queue remove Review --all'],
      flags: { '--all': 'every prompt that has not been typed' },
    },
  }),

  queueMove: operation({
    input: z.strictObject({ target, item, place: z.int().positive() }),
    output: pane,
    tool: 'for people',
    command: {
      usage: 'move <target> <item> <place>',
      summary: 'put a prompt at another place in the queue, from 1',
      examples: ['callsign queue move Review 3 1'],
    },
  }),

  queueSend: operation({
    input: z.strictObject({ target, item }),
    output: pane,
    tool: "the user's to decide",
    command: {
      usage: 'send <target> <item>',
      summary: 'submit a prompt now, even to an agent that is working',
      examples: ['callsign queue send Review 1'],
    },
  }),

  queuePause: operation({
    input: z.strictObject({ target }),
    output: pane,
    tool: 'for people',
    command: {
      usage: 'pause <target>',
      summary: 'submit no more of its prompts until you resume',
      examples: ['callsign queue pause Review'],
    },
  }),

  queueResume: operation({
    input: z.strictObject({ target, here: z.boolean().optional() }),
    output: pane,
    tool: {
      effect: 'runs',
      seldomUsed: true,
      description:
        "Has a pane's queue go on after a turn that failed or was interrupted, without taking that turn up as `retry` does. Any other `queuePaused` is the user's to lift.",
      arguments: () => z.strictObject({ target }),
    },
    command: {
      usage: 'resume <target>',
      summary: 'go on with a paused queue, starting its agent if need be',
      examples: ['callsign queue resume Review'],
      flags: { '--here': 'even with prompts that were written for another conversation than the one shown now' },
    },
  }),

  /** A prompt that a person is editing is not submitted until their window lets go of it, or has gone. */
  queueHold: operation({
    input: z.strictObject({ target, item, isHeld: z.boolean() }),
    output: nothing,
    tool: "a window's own",
  }),
}
