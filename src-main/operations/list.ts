import { listedTabs } from '../../src-shared/events.ts'
import type { Operation } from './operation.ts'

export const list: Operation<'list', 'views'> = ({ views }) => {
  const workspace = views.workspace()
  return { tabs: listedTabs(workspace), panes: workspace.panes }
}
