import { CallsignError } from '../../src-shared/errors.ts'
import { isAgentKind } from '../../src-shared/kinds.ts'
import type { Operation } from './operation.ts'

export const keepAwake: Operation<'keepAwake', 'sessions' | 'targets' | 'views'> = async (
  { sessions, targets, views },
  { target, off = false },
) => {
  const { id: paneId, kind, title } = targets.pane(target)
  if (!isAgentKind(kind))
    throw new CallsignError('UNSUPPORTED', `"${title}" is no agent, so it never sleeps.`, { paneId })
  sessions.get(paneId).setKeepAwake(!off)
  if (!off) await sessions.awake(paneId)
  return views.pane(paneId)
}
