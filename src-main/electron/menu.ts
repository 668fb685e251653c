import { BrowserWindow, Menu, type MenuItemConstructorOptions } from 'electron'
import { resolveBindings } from '../../src-shared/bindings.ts'
import { COMMAND_IDS, COMMANDS, type CommandId } from '../../src-shared/commands.ts'
import { CHANNELS } from '../../src-shared/ipc-channels.ts'
import type { SettingValues } from '../../src-shared/settings.ts'

export interface MenuActions {
  newWindow(): void
  installCommand(): void
}

/**
 * Replaces Electron's default menu, whose roles take Ctrl+R, W, M, Q, Z and A. The page matches keys itself;
 * the menu only shows them, except on macOS, where it gets those that the page lets by. There every role's key has Cmd
 * in it, and the Edit roles make paste work.
 */
export function installMenu(actions: MenuActions, ownKeys: SettingValues['keys'] = {}): void {
  const isMac = process.platform === 'darwin'
  const { keys } = resolveBindings(ownKeys, isMac)
  const run = (id: CommandId): void => {
    const window = BrowserWindow.getFocusedWindow()
    if (window) window.webContents.send(CHANNELS.command, id)
    else if (id === 'newWindow' || id === 'newTab') actions.newWindow()
  }
  const itemsOf = (menu: string): MenuItemConstructorOptions[] =>
    COMMAND_IDS.filter((id) => COMMANDS[id].menu === menu).map((id) => ({
      label: COMMANDS[id].title,
      accelerator: keys[id][0],
      registerAccelerator: false,
      click: () => run(id),
    }))

  const install: MenuItemConstructorOptions[] = [
    { type: 'separator' },
    { label: 'Install the callsign Command', click: () => actions.installCommand() },
  ]
  const quit: MenuItemConstructorOptions[] = [{ type: 'separator' }, { role: 'quit', accelerator: 'Ctrl+Shift+Q' }]
  const file = { label: 'File', submenu: [...itemsOf('File'), ...install, ...(isMac ? [] : quit)] }
  const view = { label: 'View', submenu: itemsOf('View') }
  const template: MenuItemConstructorOptions[] = isMac
    ? [{ role: 'appMenu' }, file, { role: 'editMenu' }, view, { role: 'windowMenu' }]
    : [file, view]
  Menu.setApplicationMenu(Menu.buildFromTemplate(template))
}
