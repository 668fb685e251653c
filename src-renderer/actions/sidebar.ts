import { flushSync } from 'react-dom'
import { useWindow } from '../window/state.ts'

export function focusSidebar(): void {
  flushSync(() => useWindow.setState({ sidebarHidden: false }))
  document.querySelector<HTMLElement>('.sidebar [role=treeitem][tabindex="0"]')?.focus()
}
