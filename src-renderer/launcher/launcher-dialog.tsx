import type { ReactElement } from 'react'
import { useWindow } from '../core/store.ts'
import { Modal } from '../ui/modal.tsx'
import { Launcher } from './launcher.tsx'

export function LauncherDialog(): ReactElement | null {
  const request = useWindow((state) => state.launcher)
  if (!request) return null
  return (
    <Modal
      title={request.split ? `Split ${request.split.direction}` : 'New tab'}
      onClose={() => useWindow.setState({ launcher: undefined })}
    >
      <Launcher {...request} />
    </Modal>
  )
}
