import { CallsignError } from '../../src-shared/errors.ts'
import type { Operation } from './operation.ts'

export const queueRemove: Operation<'queueRemove', 'sessions' | 'targets' | 'views'> = (
  { sessions, targets, views },
  { target, item, all = false },
) => {
  if (all === (item !== undefined))
    throw new CallsignError('INVALID_INPUT', 'Give either a prompt to remove, or `all`.')
  const { id } = targets.pane(target)
  sessions.get(id).queue.remove(item)
  return views.pane(id)
}
