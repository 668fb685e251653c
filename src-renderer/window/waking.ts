import type { Pane } from '../../src-shared/model.ts'
import type { CoreHandle } from '../core/handle.ts'

const waking = new WeakSet<Pane>()

/** It had been put to sleep, and its agent has yet to come up again. */
export function isWaking(pane: Pane): boolean {
  return waking.has(pane)
}

/** Before anything else follows the workspace, so that each pane is known by the time that it is looked at. */
export function followWaking(core: CoreHandle): void {
  core.store.subscribe(({ workspace }, { workspace: before }) => {
    for (const pane of workspace?.panes ?? []) {
      const old = pane.state === 'starting' && before?.panes.find(({ id }) => id === pane.id)
      if (old && (old.asleep ?? waking.has(old))) waking.add(pane)
    }
  })
}
