import * as Dialog from '@radix-ui/react-dialog'
import type { ReactElement, ReactNode } from 'react'
import { returnKeyboard } from '../core/focus.ts'
import './modal.css'

interface Props {
  title: string
  onClose: () => void
  children: ReactNode
}

export function Modal({ title, onClose, children }: Props): ReactElement {
  const afterClose = (event: Event): void => {
    event.preventDefault()
    returnKeyboard()
  }
  return (
    <Dialog.Root open onOpenChange={onClose}>
      <Dialog.Portal>
        <Dialog.Overlay className="modal-overlay" />
        <Dialog.Content className="modal" aria-describedby={undefined} onCloseAutoFocus={afterClose}>
          <Dialog.Title className="modal-title">{title}</Dialog.Title>
          {children}
        </Dialog.Content>
      </Dialog.Portal>
    </Dialog.Root>
  )
}
