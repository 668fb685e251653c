import { labelOf, type Pane, type Tab } from '../../src-shared/model.ts'
import { leadPaneOf, sharesName } from '../../src-shared/tabs.ts'
import type { CoreHandle } from '../core/handle.ts'
import { useWindow, type Surface } from '../window/state.ts'

/** Opens the editor on a conversation's handle, not its pane, so that a switch meanwhile cannot redirect the rename. */
export function startRename(core: CoreHandle, surface: Surface, pane: Pane, tab: Tab): void {
  const lead = core.pane(leadPaneOf(tab))
  const named = surface !== 'tab' ? pane : lead && sharesName(tab, lead) ? lead : undefined
  const placeId = surface === 'tab' ? tab.id : pane.id
  const target = named ? (named.handle ?? named.id) : tab.id
  useWindow.setState({
    editing: { surface, placeId, target, name: named?.name ?? labelOf(named ?? tab) },
    typedName: undefined,
  })
}
