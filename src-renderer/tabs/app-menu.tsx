import { Menu } from 'lucide-react'
import type { MouseEvent, ReactElement } from 'react'
import type { CommandId } from '../../src-shared/commands.ts'
import { CommandMenu } from '../commands/command-menu.tsx'
import { IconButton } from '../ui/icon-button.tsx'

const GROUPS: CommandId[][] = [
  ['newTab', 'newWindow', 'reopenTab'],
  ['palette', 'overview', 'searchHistory', 'fullScreen'],
  ['settings', 'showKeys', 'installCommand', 'checkForUpdates'],
  ['quit', 'quitAndEnd'],
]

/** The window's menus are context menus, which open where such an event says. */
function openBelow({ currentTarget: button }: MouseEvent): void {
  const { right, bottom } = button.getBoundingClientRect()
  button.dispatchEvent(new PointerEvent('contextmenu', { bubbles: true, clientX: right, clientY: bottom + 4 }))
}

/** Stands for the menu bar, which the desktop app has only on macOS. */
export function AppMenu(): ReactElement {
  return (
    <CommandMenu groups={() => GROUPS}>
      <IconButton icon={Menu} label="Menu" aria-haspopup="menu" onClick={openBelow} />
    </CommandMenu>
  )
}
