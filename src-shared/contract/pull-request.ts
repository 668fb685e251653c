import { z } from 'zod'
import { answer, optionalText } from './fields.ts'

/** As `gh` last told of it. */
export const pullRequest = answer({
  number: z.number(),
  url: z.string(),
  state: z.enum(['open', 'draft', 'merged', 'closed']),
  /** The commit that its branch is at on the remote. */
  head: z.string(),
  checks: answer({ passed: z.number(), pending: z.number(), failed: z.array(z.string()) }).optional(),
  /** Why `gh` could not be asked the last time, so that this may be out of date. */
  unknown: optionalText,
})

export type PullRequest = z.infer<typeof pullRequest>
