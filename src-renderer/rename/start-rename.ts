import { labelOf } from '../../src-shared/model.ts'
import { leadPaneOf, sharesName } from '../../src-shared/tabs.ts'
import type { Place } from '../commands/actions.ts'
import { useWindow } from '../window/state.ts'

/** Opens the editor on a conversation's handle, not its pane, so that a switch meanwhile cannot redirect the rename. */
export function startRename({ core, surface, pane, tab }: Place): void {
  const lead = core.pane(leadPaneOf(tab))
  const named = surface !== 'tab' ? pane : lead && sharesName(tab, lead) ? lead : undefined
  const placeId = surface === 'tab' ? tab.id : pane.id
  const target = named ? (named.handle ?? named.id) : tab.id
  useWindow.setState({
    editing: { surface, placeId, target, name: named?.name ?? labelOf(named ?? tab) },
    typedName: undefined,
  })
}
