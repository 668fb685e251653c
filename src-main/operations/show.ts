import { describeConversation } from '../panes/views.ts'
import type { Operation } from './operation.ts'

export const show: Operation<'show', 'listeningPorts' | 'records' | 'targets'> = async (
  { listeningPorts, records, targets },
  { target },
) => {
  listeningPorts.lookSoon()
  const found = await targets.any(target)
  return 'pane' in found ? found.pane : describeConversation(records, found.closed)
}
