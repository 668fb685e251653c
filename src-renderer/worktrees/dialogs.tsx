import type { ReactElement } from 'react'
import { useWindow } from '../core/store.ts'
import { Modal } from '../ui/modal.tsx'
import { ListDialog } from './list-dialog.tsx'
import { RemoveDialog } from './remove-dialog.tsx'

const dismiss = (): void => useWindow.setState({ dialog: undefined })

export function WorktreeDialogs(): ReactElement | null {
  const dialog = useWindow((state) => state.dialog)
  if (!dialog) return null
  if (dialog.type === 'list') return <ListDialog project={dialog.project} onClose={dismiss} />
  if (dialog.type === 'remove') {
    const { project, path, fromList } = dialog
    const back = (): void => useWindow.setState({ dialog: fromList ? { type: 'list', project } : undefined })
    return <RemoveDialog project={project} path={path} onClose={back} />
  }
  const recreate = (): void => {
    dismiss()
    dialog.recreate()
  }
  return (
    <Modal title="Recreate its worktree?" onClose={dismiss}>
      <p className="modal-text">
        This conversation belongs in a worktree that has gone. Callsign can make it again from the branch{' '}
        <code>{dialog.branch}</code>, with any work that was saved when it was removed.
      </p>
      <div className="modal-buttons">
        <button type="button" className="button" onClick={dismiss}>
          Cancel
        </button>
        <button type="button" className="button button-primary" autoFocus onClick={recreate}>
          Recreate and Resume
        </button>
      </div>
    </Modal>
  )
}
