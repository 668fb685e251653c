import type { ReactElement } from 'react'
import { core } from '../core/connection.ts'
import { showError, useWindow } from '../core/store.ts'
import { Modal } from '../ui/modal.tsx'

const dismiss = (): void => useWindow.setState({ closing: undefined })

export function ConfirmClose(): ReactElement | null {
  const closing = useWindow((state) => state.closing)
  if (!closing) return null
  const { paneId, wholeTab, busy } = closing
  const close = (): void => {
    dismiss()
    core.call('close', { target: paneId, wholeTab }).catch(showError)
  }
  const names = new Intl.ListFormat('en').format(busy.map((title) => `“${title}”`))
  return (
    <Modal title={wholeTab ? 'Close this tab?' : 'Close this pane?'} onClose={dismiss}>
      <p className="modal-text">
        {names} {busy.length === 1 ? 'is' : 'are'} in the middle of a turn, and closing ends it.
      </p>
      <div className="modal-buttons">
        <button type="button" className="button" onClick={dismiss}>
          Keep it open
        </button>
        <button type="button" className="button button-danger" onClick={close}>
          Close
        </button>
      </div>
    </Modal>
  )
}
