import { z } from 'zod'
import { systemText } from '../settings.ts'
import { operation } from './entry.ts'
import { folder, nothing } from './fields.ts'

export const RUNNING = {
  /** `path` is absolute, or from `cwd`. */
  openInEditor: operation({
    input: z.strictObject({
      cwd: folder,
      path: systemText.min(1),
      line: z.int().min(1).optional(),
      column: z.int().min(1).optional(),
    }),
    output: nothing,
    tool: "a window's own",
  }),
}
