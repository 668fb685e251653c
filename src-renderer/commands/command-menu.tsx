import * as ContextMenu from '@radix-ui/react-context-menu'
import { useRef, type ReactElement } from 'react'
import { COMMANDS, type CommandId } from '../../src-shared/commands.ts'
import { returnKeyboard } from '../core/focus.ts'
import { canRun, runCommand, type Subject } from './actions.ts'
import './command-menu.css'
import { keyHint } from './keys.ts'

const PANE_GROUPS: CommandId[][] = [
  ['rename', 'copySessionId'],
  ['splitRight', 'splitDown', 'zoomPane'],
  ['swapWithNext', 'swapWith', 'moveBeside', 'moveToNewTab'],
  ['worktrees', 'removeWorktree'],
  ['closePane'],
]
const TAB_GROUPS: CommandId[][] = [
  ['rename'],
  ['splitRight', 'splitDown'],
  ['moveTabLeft', 'moveTabRight'],
  ['closeTab', 'reopenTab'],
]

/** Gives its child the context menu of a tab, header or row. */
export function CommandMenu({ subject, children }: { subject: Subject; children: ReactElement }): ReactElement {
  const chosen = useRef<CommandId>(undefined)
  // A command runs once the menu has let go of the keyboard, or the menu would take it back from an editor.
  const afterClose = (event: Event): void => {
    event.preventDefault()
    if (chosen.current) runCommand(chosen.current, subject)
    chosen.current = undefined
    returnKeyboard()
  }
  return (
    <ContextMenu.Root>
      <ContextMenu.Trigger asChild>{children}</ContextMenu.Trigger>
      <ContextMenu.Portal>
        <ContextMenu.Content className="menu" onCloseAutoFocus={afterClose}>
          <Items subject={subject} onChoose={(id) => (chosen.current = id)} />
        </ContextMenu.Content>
      </ContextMenu.Portal>
    </ContextMenu.Root>
  )
}

function Items({ subject, onChoose }: { subject: Subject; onChoose: (id: CommandId) => void }): ReactElement[] {
  return (subject.surface === 'tab' ? TAB_GROUPS : PANE_GROUPS).map((group) => (
    <ContextMenu.Group key={group[0]} className="menu-group">
      {group.map((id) => (
        <ContextMenu.Item key={id} className="menu-item" disabled={!canRun(id, subject)} onSelect={() => onChoose(id)}>
          {COMMANDS[id].title}
          <span className="menu-key" aria-hidden>
            {keyHint(id)}
          </span>
        </ContextMenu.Item>
      ))}
    </ContextMenu.Group>
  ))
}
