import { expect } from '@playwright/test'
import type { Sandbox } from '../support/sandbox.ts'
import { test as base } from '../support/window-fixtures.ts'
import { ElectronStandIn } from './stand-in/chromium-side.ts'
import type { Machine } from './stand-in/wire.ts'

/** Windows are counted in the order in which the app made them, closed ones too. */
export async function windowOf(electron: ElectronStandIn, index = 0) {
  const find = () => electron.windows.find(({ id }) => id === index + 1)
  await expect.poll(() => find() !== undefined).toBe(true)
  await expect(find()!.page.getByRole('main')).toBeVisible()
  return find()!
}

/** Starts an agent that reports, as Codex does, each state that it is told to be in. */
export async function agentIn(box: Sandbox, name: string, state: string) {
  const report = String.raw`printf '\033]7501;state=%s:app=codex\007'`
  box.script('codex', `${report} idle\nwhile read -r state; do ${report} "$state"; done`)
  const agent = await box.spawn('codex', '--name', name)
  await box.waitForState(name, 'idle')
  await setState(box, name, state)
  return agent
}

export async function setState(box: Sandbox, name: string, state: string) {
  await box.json(['send', name, '--raw', `${state}\r`])
  await box.waitForState(name, state)
}

interface Fixtures {
  /** Starts the app. Each one started is ended after the test, and must have logged no fault. */
  launch: (machine?: Partial<Machine>) => ElectronStandIn
  electron: ElectronStandIn
}

export const test = base.extend<Fixtures>({
  launch: async ({ box, context }, use) => {
    const launched: ElectronStandIn[] = []
    await use((machine) => {
      launched.push(new ElectronStandIn(box, context, machine))
      return launched.at(-1)!
    })
    for (const electron of launched) await electron.quit()
    expect(launched.map(({ stderr }) => stderr).join('') + box.log()).toBe('')
  },
  electron: ({ launch }, use) => use(launch()),
})
