import type { ReactElement } from 'react'
import { Modal } from '../ui/modal.tsx'

export function FinishDialog({ onClose }: { project: string; path: string; onClose: () => void }): ReactElement {
  return (
    <Modal title="Finish" onClose={onClose}>
      {null}
    </Modal>
  )
}
