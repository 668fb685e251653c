import * as ContextMenu from '@radix-ui/react-context-menu'
import { useRef, type ReactElement } from 'react'
import { COMMANDS } from '../../src-shared/commands.ts'
import type { Conversation } from '../../src-shared/model.ts'
import { showError } from '../core/store.ts'
import { focusSearch, renameInHistory, resume } from './actions.ts'

interface Props {
  conversation: Conversation
  children: ReactElement
}

export function RowMenu({ conversation, children }: Props): ReactElement {
  const chosen = useRef<() => void>(undefined)
  const items: Record<string, () => void> = {
    Resume: () => void resume(conversation),
    [COMMANDS.rename.title]: () => renameInHistory(conversation, 'history'),
    [COMMANDS.copySessionId.title]: () => void navigator.clipboard.writeText(conversation.sessionId).catch(showError),
  }
  const afterClose = (event: Event): void => {
    event.preventDefault()
    focusSearch()
    chosen.current?.()
    chosen.current = undefined
  }
  return (
    <ContextMenu.Root>
      <ContextMenu.Trigger asChild>{children}</ContextMenu.Trigger>
      <ContextMenu.Portal>
        <ContextMenu.Content className="menu" onCloseAutoFocus={afterClose}>
          {Object.entries(items).map(([title, run]) => (
            <ContextMenu.Item key={title} className="menu-item" onSelect={() => (chosen.current = run)}>
              {title}
            </ContextMenu.Item>
          ))}
        </ContextMenu.Content>
      </ContextMenu.Portal>
    </ContextMenu.Root>
  )
}
