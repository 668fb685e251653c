import { mkdtempSync, readFileSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { expect, onTestFinished, test, vi } from 'vitest'
import { ROOT } from '../../support/sandbox.ts'
import { pretendToBeOn } from './fixtures.ts'

const setAppUserModelId = vi.hoisted(() => vi.fn())
vi.mock('../../../src-main/electron/core-link.ts', () => ({}))
vi.mock('electron', () => ({
  app: {
    on: vi.fn(),
    setPath: vi.fn(),
    requestSingleInstanceLock: () => true,
    whenReady: () => new Promise(() => undefined),
    setAppUserModelId,
  },
  protocol: { registerSchemesAsPrivileged: vi.fn() },
  Menu: { setApplicationMenu: vi.fn() },
}))

test("on Windows the app has its installer's id before it is ready to open a window", async () => {
  const home = mkdtempSync(join(tmpdir(), 'callsign-test-'))
  onTestFinished(() => rmSync(home, { recursive: true }))
  vi.stubEnv('CALLSIGN_HOME', home)
  vi.spyOn(process, 'on').mockReturnThis()
  pretendToBeOn('win32')
  await import('../../../src-main/electron/main.ts')
  const installers = /^appId: (.*)/m.exec(readFileSync(join(ROOT, 'electron-builder.yml'), 'utf8'))![1]
  expect(setAppUserModelId).toHaveBeenCalledExactlyOnceWith(installers)
})
