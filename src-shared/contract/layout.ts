import { z } from 'zod'
import { operation } from './entry.ts'
import { down, nothing, split, target } from './fields.ts'
import { pane } from './schemas.ts'

export const LAYOUT = {
  focus: operation({
    input: z.strictObject({ target, reveal: z.boolean().optional() }),
    output: pane,
    tool: {
      effect: 'changes',
      seldomUsed: true,
      description:
        "Takes the user's window, and their keyboard, to a pane; with no window open, the next one. Use it only when they ask.",
      arguments: (input) => input.omit({ reveal: true }),
    },
    command: {
      usage: 'focus <target>',
      summary: 'go to a pane, in the window that was used last',
      examples: ['callsign focus Review'],
    },
  }),

  zoom: operation({
    input: z.strictObject({ target, off: z.boolean().describe('Show its whole tab again.').optional() }),
    output: pane,
    tool: { effect: 'changes', seldomUsed: true, description: 'As `focus`, and shows that pane alone in its tab.' },
    command: {
      usage: 'zoom <target>',
      summary: 'go to a pane, and show it alone in its tab',
      examples: ['callsign zoom Review', 'callsign zoom Review --off'],
      flags: { '--off': 'show its whole tab again' },
    },
  }),

  move: operation({
    input: z.strictObject({ target, split, down }),
    output: pane,
    tool: {
      effect: 'changes',
      seldomUsed: true,
      description: 'Moves a pane beside another, or with no `split` to a tab of its own.',
    },
    command: {
      usage: 'move <target>',
      summary: 'move a pane beside another, or to a tab of its own',
      examples: ['callsign move Review --split "Login bug" --down', 'callsign move Review'],
      flags: { '--split <target>': 'to the right of this pane', '--down': 'with --split: below it' },
    },
  }),

  swap: operation({
    input: z.strictObject({ target, with: target }),
    output: pane,
    tool: { effect: 'changes', seldomUsed: true, description: 'Exchanges the places of two panes.' },
    command: {
      usage: 'swap <target> <other>',
      summary: 'exchange the places of two panes',
      examples: ['callsign swap . Review'],
    },
  }),

  moveTab: operation({
    input: z.strictObject({ target, position: z.int().nonnegative() }),
    output: nothing,
    tool: "the user's to decide",
    command: {
      usage: 'move-tab <target>',
      summary: "put a pane's tab at another place in the row",
      examples: ['callsign move-tab Review 1'],
      arguments: { '<place>': 'counting from 1' },
    },
  }),

  resizeSplit: operation({
    input: z.strictObject({ splitId: z.string(), ratio: z.number().gt(0).lt(1) }),
    output: nothing,
    tool: "a window's own",
  }),

  evenSplits: operation({ input: z.strictObject({ target }), output: nothing, tool: "a window's own" }),
}
