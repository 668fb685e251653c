import { listedTabs } from '../../src-shared/events.ts'
import type { Operation } from './operation.ts'

export const list: Operation<'list', 'listeningPorts' | 'views'> = ({ listeningPorts, views }) => {
  listeningPorts.lookSoon()
  const workspace = views.workspace()
  return { tabs: listedTabs(workspace), panes: workspace.panes }
}
