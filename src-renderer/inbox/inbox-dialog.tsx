import type { ReactElement } from 'react'
import { Modal } from '../ui/modal.tsx'
import { onDemand } from '../ui/on-demand.tsx'
import { returnAfterDialog } from '../window/state.ts'
import type { Start } from './triage.ts'

const Inbox = onDemand(async () => (await import('./inbox.tsx')).Inbox)

const comeBackTo = (paneId: string | undefined): void => returnAfterDialog({ type: 'overview', paneId })

export function InboxDialog({ start, onClose }: { start: Start; onClose: () => void }): ReactElement {
  return (
    <Modal title="Inbox" size="full" onClose={onClose}>
      <Inbox start={start} onLeave={onClose} onAside={comeBackTo} />
    </Modal>
  )
}
