import type { Pane } from '../../src-shared/model.ts'
import type { CoreHandle } from '../core/handle.ts'
import { goToPane } from '../window/focus.ts'

export async function showChangesOf(core: CoreHandle, { id }: Pane): Promise<void> {
  goToPane(core, (await core.call('openChanges', { target: id })).id)
}
