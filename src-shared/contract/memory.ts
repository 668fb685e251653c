import { z } from 'zod'
import { operation } from './entry.ts'
import { answer, mark, nothing } from './fields.ts'
import { pane } from './schemas.ts'

const use = answer({
  bytes: z.number().describe('Absent with no process, or if the system does not say.').optional(),
  processes: z.number().optional(),
  /** Some of the processes could not be read. */
  atLeast: mark,
})

export const MEMORY = {
  memory: operation({
    input: nothing,
    output: answer({
      measure: z.enum(['pss', 'rss', 'workingSet']),
      /** The costliest first. */
      panes: z.array(use.extend(pane.pick({ id: true, title: true, kind: true, state: true, keepAwake: true }).shape)),
      /** `app` stands in place of `core` when the core runs in the desktop app, and has its windows too. */
      callsign: z.array(use.extend({ part: z.enum(['app', 'core', 'host']) })),
      total: use,
    }),
    tool: {
      effect: 'reads',
      seldomUsed: true,
      description: "Measures the memory that each pane's processes use, and Callsign's own. `sleep` frees an agent's.",
    },
    command: {
      usage: 'memory',
      summary: 'show what each pane costs in memory',
      examples: ['callsign memory'],
    },
  }),
}
