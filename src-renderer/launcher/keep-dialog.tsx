import type { ReactElement } from 'react'
import { Modal } from '../ui/modal.tsx'

export function KeepDialog({ onClose }: { project: string; path: string; onClose: () => void }): ReactElement {
  return (
    <Modal title="Keep this one?" onClose={onClose}>
      {null}
    </Modal>
  )
}
