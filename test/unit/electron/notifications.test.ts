import { expect, test, vi } from 'vitest'
import { notifyOfWaits } from '../../../src-main/electron/notifications.ts'
import { log } from '../../../src-main/system/log.ts'
import { BLOCKED, pretendToBeOn, watchedCore } from './fixtures.ts'

const { shown, bounce } = vi.hoisted(() => ({ shown: [] as any[], bounce: vi.fn() }))
vi.mock('../../../src-main/system/log.ts')
vi.mock('electron', async () => {
  const { EventEmitter } = await import('node:events')
  return {
    app: { on: vi.fn(), dock: { bounce } },
    BrowserWindow: { getFocusedWindow: () => null },
    Notification: function (options: object) {
      const notification = Object.assign(new EventEmitter(), options, { show: () => shown.push(notification) })
      return notification
    },
  }
})

test("on macOS a notification's click goes to its pane, and one that is refused bounces the Dock's icon", () => {
  pretendToBeOn('darwin')
  const [watch, show] = watchedCore()
  const windows = { goTo: vi.fn() }
  notifyOfWaits(watch, windows as any)
  show()
  show(BLOCKED, { ...BLOCKED, id: 'c', title: 'Deploy' })
  expect(shown).toMatchObject([{ title: 'Review', body: 'Codex needs your answer.' }, { title: 'Deploy' }])

  shown[0].emit('click')
  expect(windows.goTo).toHaveBeenCalledExactlyOnceWith(BLOCKED)

  for (const notification of shown) notification.emit('failed', {}, 'Not signed')
  expect(bounce).toHaveBeenCalledTimes(2)
  expect(log).toHaveBeenCalledExactlyOnceWith('notification not shown', { cause: 'Not signed' })
})
