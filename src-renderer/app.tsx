import { useEffect, type ReactElement } from 'react'
import { waitingIn } from '../src-shared/attention.ts'
import { focusedPaneOf, tabById, useWindow } from './core/store.ts'
import { Dialogs } from './dialogs.tsx'
import { HistoryPreview } from './history/preview.tsx'
import { LauncherDialog } from './launcher/launcher-dialog.tsx'
import { Welcome } from './launcher/welcome.tsx'
import { ConfirmClose } from './panes/confirm-close.tsx'
import { TabPanes } from './panes/splits.tsx'
import { measureStage } from './panes/stage.ts'
import { Sidebar } from './sidebar/sidebar.tsx'
import { TabBar } from './tabs/tab-bar.tsx'
import { Notices } from './ui/notices.tsx'

export function App(): ReactElement {
  const workspace = useWindow((state) => state.workspace)
  const sidebarHidden = useWindow((state) => state.sidebarHidden)
  const tab = useWindow((state) => tabById(state, state.activeTabId))
  const title = useWindow((state) => focusedPaneOf(state)?.title)
  const zoomedPaneId = useWindow((state) =>
    state.zoomedTabIds.includes(state.activeTabId ?? '') ? focusedPaneOf(state)?.id : undefined,
  )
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
            {tab ? <TabPanes layout={zoomedPaneId ?? tab.layout} /> : <Welcome />}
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
