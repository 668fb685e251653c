import type { InputOf } from '../../src-shared/contract/operations.ts'
import type { CoreHandle } from '../core/handle.ts'
import { goToPane } from '../window/focus.ts'
import { focusedPaneId, showError, useWindow } from '../window/state.ts'

/** An editor that needs a terminal opens beside the focused pane, and takes the keyboard. */
export function openInEditor(core: CoreHandle, place: InputOf<'openInEditor'>): void {
  core
    .call('openInEditor', { split: focusedPaneId(useWindow.getState()), ...place })
    .then(({ paneId }) => paneId !== undefined && goToPane(core, paneId))
    .catch(showError)
}
