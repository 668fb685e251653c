import { BrowserWindow, Menu, type MenuItemConstructorOptions } from 'electron'
import { resolveBindings } from '../../src-shared/bindings.ts'
import { COMMAND_IDS, COMMANDS, isAppCommand, type AppCommand, type CommandId } from '../../src-shared/commands.ts'
import { CHANNELS } from '../../src-shared/ipc-channels.ts'
import type { SettingValues } from '../../src-shared/settings.ts'

export type AppActions = Record<AppCommand, () => void>

/**
 * Linux and Windows get no menu bar, where a tap on Alt would take the keyboard from the terminal; the tab bar has a
 * menu in its place. On macOS the menu gets the keys that the page lets by, and its Edit roles make paste work.
 */
export function installMenu(actions?: AppActions, ownKeys: SettingValues['keys'] = {}): void {
  if (process.platform !== 'darwin') return Menu.setApplicationMenu(null)
  const { keys } = resolveBindings(ownKeys, true)
  const run = (id: CommandId): void => {
    const window = BrowserWindow.getFocusedWindow()
    if (isAppCommand(id)) actions?.[id]()
    else if (window) window.webContents.send(CHANNELS.command, id)
    else if (id === 'newTab') actions?.newWindow()
  }
  const itemOf = (id: CommandId): MenuItemConstructorOptions => ({
    label: COMMANDS[id].title,
    accelerator: keys[id][0],
    click: () => run(id),
  })
  const menuOf = (label: string): MenuItemConstructorOptions => ({
    label,
    submenu: COMMAND_IDS.filter((id) => COMMANDS[id].menu === label).map(itemOf),
  })
  const appItems: MenuItemConstructorOptions[] = [
    { role: 'about' },
    itemOf('checkForUpdates'),
    { type: 'separator' },
    { role: 'services' },
    { type: 'separator' },
    { role: 'hide' },
    { role: 'hideOthers' },
    { role: 'unhide' },
    { type: 'separator' },
    { role: 'quit' },
    itemOf('quitAndEnd'),
  ]
  Menu.setApplicationMenu(
    Menu.buildFromTemplate([
      { role: 'appMenu', submenu: appItems },
      menuOf('File'),
      { role: 'editMenu' },
      menuOf('View'),
      { role: 'windowMenu' },
    ]),
  )
}
