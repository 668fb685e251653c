import { resolveTarget } from '../workspace/targets.ts'
import { describeClosed } from '../workspace/views.ts'
import { scopeOf, type Operation } from './operation.ts'

export const show: Operation<'show'> = (context, { target }) => {
  const found = resolveTarget(scopeOf(context), target)
  return 'pane' in found ? found.pane : describeClosed(found.closed)
}
