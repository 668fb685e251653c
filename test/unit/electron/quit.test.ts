import { app, dialog, powerMonitor } from 'electron'
import { EventEmitter } from 'node:events'
import { afterEach, expect, test, vi } from 'vitest'
import { Quitter } from '../../../src-main/electron/quit.ts'
import { watchedCore, WORKING } from './fixtures.ts'

vi.mock('electron', async () => {
  const { EventEmitter } = await import('node:events')
  return {
    app: Object.assign(new EventEmitter(), { quit: vi.fn(), releaseSingleInstanceLock: vi.fn() }),
    dialog: { showMessageBox: vi.fn(async () => ({ response: 0 })) },
    powerMonitor: new EventEmitter(),
  }
})

afterEach(() => {
  for (const emitter of [app, powerMonitor]) emitter.removeAllListeners()
  vi.useRealTimers()
  vi.restoreAllMocks()
  vi.clearAllMocks()
})

const ENDINGS = {
  'a shutdown': () => powerMonitor.emit('shutdown'),
  'a logout from Windows'() {
    const window = new EventEmitter()
    app.emit('browser-window-created', {}, window)
    window.emit('session-end')
  },
}

test.for(Object.entries(ENDINGS))('%s saves the windows and ends the panes, and asks nothing', async ([, end]) => {
  // The limit on quitting and the signals would outlive the test.
  vi.useFakeTimers({ toFake: ['setTimeout'] })
  vi.spyOn(process, 'on').mockReturnThis()
  const [watch, show] = watchedCore()
  const link = { ownsCore: () => true, stop: vi.fn(async () => undefined) }
  const windows = { freeze: vi.fn(), show: vi.fn() }
  const quitter = new Quitter(link as any, watch, windows as any)
  show(WORKING)

  end()
  expect(quitter.isQuitting).toBe(true)
  await new Promise((resolve) => vi.mocked(app).quit.mockImplementation(resolve as () => void))
  expect(windows.freeze).toHaveBeenCalledBefore(link.stop)
  expect(link.stop).toHaveBeenCalledWith('endPanes')
  expect(windows.show).not.toHaveBeenCalled()
})

test('Quit and End Agents says that the host is stuck, and Quit still works', async () => {
  vi.useFakeTimers({ toFake: ['setTimeout'] })
  vi.spyOn(process, 'on').mockReturnThis()
  Object.assign(app, { getPath: () => 'profile' })
  const link = {
    ownsCore: () => false,
    revive: async () => undefined,
    requireHostToAnswer: () => Promise.reject(new Error('It does not answer.')),
    stop: vi.fn(async () => undefined),
  }
  const windows = { freeze: vi.fn(), show: () => new EventEmitter() }
  new Quitter(link as any, watchedCore()[0], windows as any).quitAndEnd()
  await new Promise(setImmediate)
  expect(vi.mocked(dialog).showMessageBox.mock.lastCall).toMatchObject([{}, { detail: 'It does not answer.' }])

  app.emit('before-quit', { preventDefault: vi.fn() })
  await new Promise((resolve) => vi.mocked(app).quit.mockImplementation(resolve as () => void))
  expect(link.stop).toHaveBeenCalledExactlyOnceWith('leavePanes')
})
