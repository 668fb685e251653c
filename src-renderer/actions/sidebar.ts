import { flushSync } from 'react-dom'
import type { CoreHandle } from '../core/handle.ts'
import { useWindow } from '../window/state.ts'

export function focusSidebar(core: CoreHandle): void {
  flushSync(() => {
    useWindow.setState({ sidebarHidden: false })
    // In a low window it has the tree's place.
    core.history.close()
  })
  document.querySelector<HTMLElement>('.sidebar [role=treeitem][tabindex="0"]')?.focus()
}
