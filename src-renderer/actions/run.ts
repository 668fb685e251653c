import type { Pane } from '../../src-shared/model.ts'
import type { CoreHandle } from '../core/handle.ts'
import { useWindow } from '../window/state.ts'

export function runBeside(_core: CoreHandle, { id }: Pane): void {
  useWindow.setState({ dialog: { type: 'run', paneId: id } })
}

export function portOf(_core: CoreHandle, { ports }: Pane): number | undefined {
  return ports?.[0]
}

export function openPortOf(core: CoreHandle, pane: Pane): void {
  window.open(`http://localhost:${portOf(core, pane)}`, '_blank', 'noopener,noreferrer')
}
