import type { ReactElement } from 'react'
import { Modal } from '../ui/modal.tsx'

export function CommitDialog({ onClose }: { project: string; path: string; onClose: () => void }): ReactElement {
  return (
    <Modal title="Commit" onClose={onClose}>
      {null}
    </Modal>
  )
}
