import { basename } from 'node:path'
import { expect, test, vi } from 'vitest'
import { showPresence } from '../../../src-main/electron/presence.ts'
import { BLOCKED, watchedCore, WORKING } from './fixtures.ts'

const { app, tray } = vi.hoisted(() => ({
  app: { setBadgeCount: vi.fn(), dock: undefined as unknown },
  tray: { on: vi.fn(), setImage: vi.fn(), setToolTip: vi.fn(), setContextMenu: vi.fn() },
}))
vi.mock('electron', () => ({
  app,
  Menu: { buildFromTemplate: (items: any[]) => items.flatMap(({ label }) => label ?? []) },
  Tray: function () {
    return tray
  },
}))

const actions = { show: vi.fn(), openInbox: vi.fn(), newWindow: vi.fn(), quitAndEnd: vi.fn() }

test('the tray counts the agents, and its menu is set again only when a count changes', () => {
  app.dock = undefined
  const [watch, show] = watchedCore()
  showPresence(watch, actions)
  show(WORKING, BLOCKED)
  show({ ...WORKING, title: 'Renamed' }, BLOCKED)
  show(WORKING, WORKING)

  expect(tray.setContextMenu.mock.calls.flat()).toEqual([
    ['1 agent needs you, 1 agent working', 'Open Inbox', 'Show Callsign', 'New Window', 'Quit', 'Quit and End Agents'],
    ['2 agents working', 'Open Inbox', 'Show Callsign', 'New Window', 'Quit', 'Quit and End Agents'],
  ])
  expect(tray.setToolTip).toHaveBeenLastCalledWith('Callsign: 2 agents working')
  expect(tray.setImage.mock.calls.map(([path]) => basename(path))).toEqual(['tray-needs-you.png', 'tray.png'])
  expect(app.setBadgeCount.mock.calls.flat()).toEqual([1, 0])
})

test('the Dock stands for the tray, with a badge for the agents that need you', () => {
  const dock = (app.dock = { setIcon: vi.fn(), setMenu: vi.fn(), setBadge: vi.fn() })
  const [watch, show] = watchedCore()
  showPresence(watch, actions)
  show(BLOCKED)
  show()

  expect(dock.setMenu.mock.calls.flat()).toEqual([
    ['1 agent needs you', 'Open Inbox', 'New Window', 'Quit and End Agents'],
    ['No agent is working', 'Open Inbox', 'New Window', 'Quit and End Agents'],
  ])
  expect(dock.setBadge.mock.calls.flat()).toEqual(['1', ''])
})
