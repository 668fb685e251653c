import * as ContextMenu from '@radix-ui/react-context-menu'
import type { ReactElement } from 'react'
import { COMMANDS, type CommandId } from '../../src-shared/commands.ts'
import { returnKeyboard } from '../core/focus.ts'
import { Menu, MenuItem } from '../ui/menu.tsx'
import { canRun, runCommand, type Subject } from './actions.ts'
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
  return (
    <Menu
      items={<Items subject={subject} />}
      afterClose={(chosen) => {
        chosen?.()
        returnKeyboard()
      }}
    >
      {children}
    </Menu>
  )
}

function Items({ subject }: { subject: Subject }): ReactElement[] {
  return (subject.surface === 'tab' ? TAB_GROUPS : PANE_GROUPS).map((group) => (
    <ContextMenu.Group key={group[0]} className="menu-group">
      {group.map((id) => (
        <MenuItem key={id} disabled={!canRun(id, subject)} action={() => runCommand(id, subject)}>
          {COMMANDS[id].title}
          <span className="menu-key" aria-hidden>
            {keyHint(id)}
          </span>
        </MenuItem>
      ))}
    </ContextMenu.Group>
  ))
}
