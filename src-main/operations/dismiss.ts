import type { Operation } from './operation.ts'

/** A notice from the core's start has been read, so no window shows it again. */
export const dismiss: Operation<'dismiss'> = ({ views }, { notice }) => {
  views.dismiss(notice)
  return {}
}
