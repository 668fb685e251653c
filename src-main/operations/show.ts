import { describeConversation } from '../panes/views.ts'
import type { Operation } from './operation.ts'
import { anyTarget } from './outside.ts'

export const show: Operation<'show'> = async (context, { target }) => {
  const found = await anyTarget(context, target)
  return 'pane' in found ? found.pane : describeConversation(context, found.closed)
}
