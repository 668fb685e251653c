import { defineConfig } from '@playwright/test'
import { findBrowser } from './scripts/browser.ts'
import type { Options } from './test/support/window-fixtures.ts'

export default defineConfig<Options>({
  forbidOnly: Boolean(process.env['CI']),
  fullyParallel: true,
  workers: 2,
  reporter: 'list',
  // These limits catch a hang; nothing asserts on speed.
  timeout: 90_000,
  expect: { timeout: 30_000 },
  use: {
    viewport: { width: 1360, height: 860 },
    launchOptions: { executablePath: findBrowser() },
    screenshot: 'only-on-failure',
  },
  projects: [
    { name: 'browser', testDir: 'test/window', use: { host: 'browser' } },
    { name: 'desktop', testDir: 'test', testMatch: '{window,electron}/*.spec.ts', use: { host: 'desktop' } },
    // The agents' own UIs can drop a key on a busy machine. A test that needs its second try is reported as flaky.
    {
      name: 'agents',
      testDir: 'test/agents',
      testIgnore: 'clis/**',
      timeout: 300_000,
      retries: 1,
      use: { host: 'browser' },
    },
  ],
})
