import { expect, test, vi } from 'vitest'
import { installMenu } from '../../../src-main/electron/menu.ts'
import { CHANNELS } from '../../../src-shared/ipc-channels.ts'
import { pretendToBeOn } from './fixtures.ts'

const { setApplicationMenu, getFocusedWindow } = vi.hoisted(() => ({
  setApplicationMenu: vi.fn(),
  getFocusedWindow: vi.fn(),
}))
vi.mock('electron', () => ({
  BrowserWindow: { getFocusedWindow },
  Menu: { setApplicationMenu, buildFromTemplate: (menus: any[]) => menus.flatMap(({ submenu }) => submenu ?? []) },
}))

test("macOS's menu shows the user's keys, and runs each command in the window or in the app", () => {
  pretendToBeOn('darwin')
  const actions = {
    newWindow: vi.fn(),
    fullScreen: vi.fn(),
    installCommand: vi.fn(),
    checkForUpdates: vi.fn(),
    quit: vi.fn(),
    quitAndEnd: vi.fn(),
  }
  installMenu(actions, { rename: ['Cmd+U'] })
  const item = (wanted: string) => setApplicationMenu.mock.lastCall![0].find(({ label }: any) => label === wanted)
  expect([item('Rename').accelerator, item('New Tab').accelerator]).toEqual(['Cmd+U', 'Cmd+T'])

  item('New Tab').click()
  expect(actions.newWindow, 'with no window').toHaveBeenCalledOnce()

  const send = vi.fn()
  getFocusedWindow.mockReturnValue({ webContents: { send } })
  item('Rename').click()
  item('Install the callsign Command').click()
  item('Quit and End Agents').click()
  expect(send.mock.calls).toEqual([[CHANNELS.command, 'rename']])
  expect(actions.installCommand).toHaveBeenCalledOnce()
  expect(actions.quitAndEnd).toHaveBeenCalledOnce()
})
