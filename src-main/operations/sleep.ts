import { CallsignError } from '../../src-shared/errors.ts'
import type { Operation } from './operation.ts'

export const sleep: Operation<'sleep', 'targets'> = ({ targets }, { target }) => {
  const { id: paneId, title } = targets.pane(target)
  throw new CallsignError('UNSUPPORTED', `"${title}" cannot sleep.`, { paneId })
}
