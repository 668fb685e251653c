import type { ReactElement } from 'react'
import { Modal } from '../ui/modal.tsx'
import { useWindow } from '../window/state.ts'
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
