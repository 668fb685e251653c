import * as ContextMenu from '@radix-ui/react-context-menu'
import { useState, type ReactElement } from 'react'
import type { CommandId } from '../../src-shared/commands.ts'
import { canRun, type Subject } from '../commands/actions.ts'
import { CommandMenu, PANE_GROUPS } from '../commands/command-menu.tsx'
import { showError } from '../core/store.ts'
import { clipboard } from '../platform.ts'
import { MenuItem } from '../ui/menu.tsx'
import { openLink } from './links.ts'
import { existingTerminal } from './terminals.ts'

/** Gives a terminal its context menu. The pane's items that do not apply are left out, to keep it short. */
export function TerminalMenu({ paneId, children }: { paneId: string; children: ReactElement }): ReactElement {
  const subject: Subject = { surface: 'header', paneId }
  const groups = (): CommandId[][] => [
    ['copy', 'paste', 'selectAll', 'find', 'copyMode', 'openLink'],
    ...PANE_GROUPS.map((group) => group.filter((id) => canRun(id, subject))).filter((group) => group.length > 0),
  ]
  return (
    <CommandMenu subject={subject} groups={groups} first={<LinkItems paneId={paneId} />}>
      {children}
    </CommandMenu>
  )
}

function LinkItems({ paneId }: { paneId: string }): ReactElement | null {
  // As the menu opened: the pointer leaves the link to reach it.
  const [url] = useState(() => existingTerminal(paneId)?.links.underPointer)
  if (url === undefined) return null
  return (
    <ContextMenu.Group className="menu-group">
      <MenuItem action={() => openLink(url)}>Open Link</MenuItem>
      <MenuItem action={() => void clipboard.writeText(url).catch(showError)}>Copy Link</MenuItem>
    </ContextMenu.Group>
  )
}
