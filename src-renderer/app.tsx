import { useEffect, type ReactElement } from 'react'
import { waitingIn } from '../src-shared/attention.ts'
import { useCore, useFromCore } from './core/handle.ts'
import { Dialogs } from './dialogs.tsx'
import { HistoryPreview } from './history/preview.tsx'
import { LauncherDialog } from './launcher/launcher-dialog.tsx'
import { Welcome } from './launcher/welcome.tsx'
import { ConfirmClose } from './panes/confirm-close.tsx'
import { TabPanes } from './panes/splits.tsx'
import { measureStage } from './actions/stage.ts'
import { Sidebar } from './sidebar/sidebar.tsx'
import { TabBar } from './tabs/tab-bar.tsx'
import { Notices } from './notices/notices.tsx'
import { focusedPaneId, useWindow } from './window/state.ts'

export function App(): ReactElement {
  const core = useCore()
  const workspace = useFromCore(() => core.workspace)
  const sidebarHidden = useWindow((state) => state.sidebarHidden)
  const activeTabId = useWindow((state) => state.activeTabId)
  const focusedId = useWindow(focusedPaneId)
  const isZoomed = useWindow((state) => state.zoomedTabIds.includes(activeTabId ?? ''))
  const [tab, title] = [core.tab(activeTabId), core.pane(focusedId)?.title]
  const waiting = waitingIn(workspace?.panes ?? []).length
  useEffect(() => {
    document.title = (waiting > 0 ? `(${waiting}) ` : '') + (title === undefined ? 'Callsign' : `${title} — Callsign`)
  }, [title, waiting])

  return (
    <div className="app">
      {workspace && !sidebarHidden && <Sidebar workspace={workspace} />}
      {workspace && (
        <main className="workspace">
          <TabBar tabs={workspace.tabs} />
          <div className="stage" ref={measureStage}>
            {tab ? <TabPanes layout={(isZoomed && focusedId) || tab.layout} /> : <Welcome />}
            {!sidebarHidden && <HistoryPreview />}
          </div>
        </main>
      )}
      <LauncherDialog />
      <ConfirmClose />
      <Dialogs />
      <Notices />
    </div>
  )
}
