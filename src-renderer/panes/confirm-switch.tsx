import type { ReactElement } from 'react'
import { ignoreRestOfDoubleClick } from '../ui/double-click.ts'
import { Modal } from '../ui/modal.tsx'
import { Prose } from '../ui/prose.tsx'
import type { Dialog } from '../window/state.ts'

type Props = Extract<Dialog, { type: 'switchMode' }> & { onClose: () => void }

export function ConfirmSwitch({ mode, loss, force, onClose }: Props): ReactElement {
  const agree = (): void => {
    ignoreRestOfDoubleClick()
    onClose()
    force()
  }
  return (
    <Modal title={`Switch to the ${mode} now?`} isQuestion onClose={onClose}>
      <p className="modal-text">
        <Prose text={loss} />
      </p>
      <div className="modal-buttons">
        <button type="button" className="button" onClick={onClose}>
          Cancel
        </button>
        <button type="button" className="button button-danger" onClick={agree}>
          Switch
        </button>
      </div>
    </Modal>
  )
}
