import type { Operation } from './operation.ts'

export const capture: Operation<'capture', 'sessions' | 'targets'> = async (
  { sessions, targets },
  { target, lines },
) => ({
  text: await sessions.get(targets.pane(target).id).text(lines),
})
