import { expect } from '@playwright/test'
import { ELECTRON, type DesktopApp } from '../support/desktop-app.ts'
import type { Display } from '../support/display.ts'
import type { Sandbox } from '../support/sandbox.ts'
import { test as base } from '../support/window-fixtures.ts'

export const test = base.extend<{ needsElectron: void; display: Display; desktop: DesktopApp }>({
  needsElectron: [
    // oxlint-disable-next-line no-empty-pattern
    ({}, use) => {
      base.skip(!ELECTRON, 'There is no Electron here.')
      return use()
    },
    { auto: true },
  ],
  display: ({ ownDisplay }, use) => {
    base.skip(!ownDisplay, 'Real keys, a pointer and a window manager are driven only on Linux.')
    return use(ownDisplay!)
  },
  desktop: async ({ launch }, use) => use(await launch()),
})

/** Waits for a core that the test did not start itself, and gives its status. */
export async function expectCoreOf(box: Sandbox, version: string) {
  const status = () => box.call('status', {})
  await expect.poll(() => status().catch(() => undefined)).toMatchObject({ version })
  return status()
}
