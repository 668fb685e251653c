import type { Pane, Tab } from '../../src-shared/model.ts'
import type { CoreHandle } from '../core/handle.ts'
import { goToPane } from '../window/focus.ts'

export function hasRivals(core: CoreHandle, { worktree }: Pane): boolean {
  const isRival = (other: Pane['worktree']): boolean =>
    other?.comparison === worktree?.comparison && other?.path !== worktree?.path && !other?.gone
  return worktree?.comparison !== undefined && (core.workspace?.panes ?? []).some((other) => isRival(other.worktree))
}

export async function openShellBeside(core: CoreHandle, { id, cwd }: Pane, _tab: Tab): Promise<void> {
  goToPane(core, (await core.call('spawn', { kind: 'shell', cwd, split: id })).id)
}
