import type { Operation } from './operation.ts'

/** A notice from the core's start, or a pane's notice or failed turn, has been read, so no window shows it again. */
export const dismiss: Operation<'dismiss', 'sessions' | 'targets' | 'views'> = (
  { sessions, targets, views },
  input,
) => {
  if ('notice' in input) views.dismiss(input.notice)
  else sessions.get(targets.pane(input.target).id).dismiss()
  return {}
}
