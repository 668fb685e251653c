import type { z } from 'zod'
import { nestedAt } from './setting-paths.ts'
import { settingsSchema } from './settings.ts'

/* What is wrong with a setting's value, as the end of a sentence that begins with the setting's name. */

const TYPES: Record<string, string> = {
  string: 'text in quotes',
  number: 'a number',
  int: 'a whole number',
  boolean: 'true or false',
  array: 'a list in square brackets',
  object: 'a group of settings in braces',
  record: 'a group of settings in braces',
}

export function faultOf(issue: z.core.$ZodIssue): string {
  if (issue.code === 'invalid_type') return `must be ${TYPES[issue.expected] ?? issue.expected}`
  if (issue.code === 'invalid_value')
    return `must be one of ${issue.values.map((value) => `"${String(value)}"`).join(', ')}`
  if (issue.code === 'invalid_key') return 'can have only letters, digits, "_" and "-" in its name'
  if (issue.code === 'too_big') return `must be ${issue.maximum} or less`
  if (issue.code === 'too_small')
    return issue.origin === 'string' ? 'cannot be empty' : `must be ${issue.minimum} or more`
  return issue.message
}

export function valueFault(path: string[], value: unknown): string | undefined {
  // That returns it to its default, though an entry of `keys` or `agents` could not hold it.
  if (value === undefined) return undefined
  const [issue] = settingsSchema.safeParse(nestedAt({}, path, value)).error?.issues ?? []
  return issue && faultOf(issue)
}
