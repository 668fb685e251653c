import type { ReactElement } from 'react'
import { Overview } from './attention/overview.tsx'
import { Palette } from './palette/palette.tsx'
import { ConfirmSwitch } from './panes/confirm-switch.tsx'
import { SettingsView } from './settings/settings-view.tsx'
import { useWindow } from './window/state.ts'
import { ListDialog } from './worktrees/list-dialog.tsx'
import { LocateDialog } from './worktrees/locate-dialog.tsx'
import { RecreateDialog } from './worktrees/recreate-dialog.tsx'
import { RemoveDialog } from './worktrees/remove-dialog.tsx'

const dismiss = (): void => useWindow.setState({ dialog: undefined })

export function Dialogs(): ReactElement | null {
  const dialog = useWindow((state) => state.dialog)
  switch (dialog?.type) {
    case undefined:
      return null
    case 'palette':
      return <Palette pick={dialog.pick} onClose={dismiss} />
    case 'overview':
      return <Overview onClose={dismiss} />
    case 'settings':
      return <SettingsView page={dialog.page} onClose={dismiss} />
    case 'list':
      return <ListDialog project={dialog.project} onClose={dismiss} />
    case 'recreate':
      return <RecreateDialog branch={dialog.branch} onAgree={dialog.recreate} onClose={dismiss} />
    case 'switchMode':
      return <ConfirmSwitch {...dialog} onClose={dismiss} />
    case 'locate':
      return <LocateDialog {...dialog} onClose={dismiss} />
    case 'remove': {
      const { project, path, fromList } = dialog
      const back = (): void => useWindow.setState({ dialog: fromList ? { type: 'list', project } : undefined })
      return <RemoveDialog project={project} path={path} onClose={back} />
    }
  }
}
