import { defineConfig } from 'vitest/config'

export default defineConfig({
  test: {
    include: ['test/{unit,integration}/**/*.test.ts'],
    // Most of their time is spent waiting on other processes.
    maxWorkers: 3,
    setupFiles: ['test/support/seed.ts'],
    // These limits catch a hang; nothing asserts on speed.
    testTimeout: 90_000,
    hookTimeout: 60_000,
    expect: { poll: { timeout: 30_000 }, requireAssertions: true },
  },
})
