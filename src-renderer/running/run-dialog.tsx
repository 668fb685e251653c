import type { ReactElement } from 'react'
import { Modal } from '../ui/modal.tsx'

export function RunDialog({ onClose }: { paneId: string; onClose: () => void }): ReactElement {
  return (
    <Modal title="Run" onClose={onClose}>
      {null}
    </Modal>
  )
}
