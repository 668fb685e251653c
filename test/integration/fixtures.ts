import { test as base } from 'vitest'
import { COMPILE_CACHE, Sandbox } from '../support/sandbox.ts'

export const test = base.extend<{ stopped: Sandbox; box: Sandbox }>({
  /** With no core running. */
  // oxlint-disable-next-line no-empty-pattern
  stopped: async ({}, use) => {
    const box = new Sandbox()
    box.env['NODE_COMPILE_CACHE'] = COMPILE_CACHE
    await use(box)
    await box.dispose()
  },
  /** With a core, and a silent agent under each agent's name. */
  box: async ({ stopped: box }, use) => {
    for (const kind of ['claude', 'codex', 'opencode']) box.silentAgent(kind)
    await box.startCore()
    await use(box)
    if (box.log() !== '') throw new Error(`The core logged a fault:\n${box.log()}`)
  },
})
