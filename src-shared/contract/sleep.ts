import { z } from 'zod'
import { operation } from './entry.ts'
import { nothing, target } from './fields.ts'
import { pane } from './schemas.ts'

export const SLEEP = {
  sleep: operation({
    input: z.strictObject({ target }),
    output: pane,
    tool: {
      effect: 'changes',
      seldomUsed: true,
      description:
        "Ends an idle agent's process to free its memory, and keeps its pane. `send` or `start` resumes it. It refuses with WOULD_LOSE_WORK, and the reason, unless the conversation is saved and has no draft, queue or background work.",
    },
    command: {
      usage: 'sleep <target>',
      summary: "end an idle agent's process, and keep its pane",
      examples: ['callsign sleep Review'],
    },
  }),

  keepAwake: operation({
    input: z.strictObject({ target, off: z.boolean().describe('Let it sleep again.').optional() }),
    output: pane,
    tool: {
      effect: 'changes',
      seldomUsed: true,
      description: 'Keeps an agent from being put to sleep, and wakes it if it has been.',
    },
    command: {
      usage: 'keep-awake <target>',
      summary: 'keep an agent from being put to sleep',
      examples: ['callsign keep-awake Review', 'callsign keep-awake Review --off'],
      flags: { '--off': 'let it sleep again' },
    },
  }),

  /** All the panes that a window shows. None of them falls asleep until it says otherwise, or goes. */
  showPanes: operation({
    input: z.strictObject({ paneIds: z.array(z.string()) }),
    output: nothing,
    tool: "a window's own",
  }),
}
