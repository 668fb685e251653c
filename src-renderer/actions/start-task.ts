import type { Pane, Tab } from '../../src-shared/model.ts'
import type { CoreHandle } from '../core/handle.ts'
import { showBriefly } from '../window/state.ts'
import { goToComingPane } from '../window/typed-ahead.ts'
import { hasRoomToSplit } from './arrange.ts'

export function isCompared({ worktree }: Pane): boolean {
  return worktree?.comparison !== undefined && !worktree.gone
}

/** To its right, or with no room there, below it. */
export async function openShellBeside(core: CoreHandle, { id, cwd }: Pane, tab: Tab): Promise<void> {
  const down = !hasRoomToSplit(tab, id, 'right')
  if (down && !hasRoomToSplit(tab, id, 'down')) return showBriefly('There is no room for another pane in this tab.')
  return goToComingPane(core, core.call('spawn', { kind: 'shell', cwd, split: id, down }))
}
