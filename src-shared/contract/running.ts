import { z } from 'zod'
import { systemText } from '../settings.ts'
import { operation } from './entry.ts'
import { answer, folder, optionalText, split } from './fields.ts'

export const RUNNING = {
  /** `path` is absolute, or from `cwd`. */
  openInEditor: operation({
    input: z.strictObject({
      cwd: folder,
      path: systemText.min(1),
      line: z.int().min(1).optional(),
      column: z.int().min(1).optional(),
      /** For an editor that needs a terminal. With none, that gets a tab. */
      split,
    }),
    output: answer({ paneId: optionalText }),
    tool: "a window's own",
  }),
}
