import { z } from 'zod'
import { systemText } from '../settings.ts'

export const nothing = z.strictObject({})

export const environment = z.record(systemText, systemText)
export const folder = systemText.min(1)
export const target = z.string().min(1).describe('A pane id, a tab id, a session id or a name. "." is your own pane.')
export const split = target.describe('Go to the right of this pane.').optional()
export const down = z.boolean().describe('With split: go below it.').optional()

/** An object in an answer. It allows more fields, since a later core may add some, but its type has only these. */
export function answer<Shape extends z.ZodRawShape>(shape: Shape): z.ZodObject<Shape> {
  return z.looseObject(shape) as z.ZodObject as z.ZodObject<Shape>
}

/** Present only when it holds. */
export const mark = z.literal(true).optional()
export const optionalText = z.string().optional()
