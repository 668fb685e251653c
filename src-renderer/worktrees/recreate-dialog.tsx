import type { ReactElement } from 'react'
import { Modal } from '../ui/modal.tsx'

interface Props {
  branch: string
  onAgree: () => void
  onClose: () => void
}

export function RecreateDialog({ branch, onAgree, onClose }: Props): ReactElement {
  const recreate = (): void => {
    onClose()
    onAgree()
  }
  return (
    <Modal title="Recreate its worktree?" onClose={onClose}>
      <p className="modal-text">
        This conversation belongs in a worktree that has gone. Callsign can make it again from the branch{' '}
        <code>{branch}</code> and set it up. Work that was saved at its removal comes back too, unless the branch has
        moved on.
      </p>
      <div className="modal-buttons">
        <button type="button" className="button" onClick={onClose}>
          Cancel
        </button>
        <button type="button" className="button button-primary" autoFocus onClick={recreate}>
          Recreate and Resume
        </button>
      </div>
    </Modal>
  )
}
