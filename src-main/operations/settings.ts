import type { Operation } from './operation.ts'

/** With `key` it sets that one first, or with no `value` returns it to its default. */
export const settings: Operation<'settings', 'settings'> = (context, { key, value }) => {
  if (key) context.settings.set(key, value)
  context.settings.read()
  return context.settings.state
}
