import { expect } from '@playwright/test'
import { toFailure } from '../../src-shared/errors.ts'
import { noted, type DesktopApp } from '../support/desktop-app.ts'
import { agentIn } from '../support/reporting-agent.ts'
import { isRunning, type Sandbox } from '../support/sandbox.ts'
import { test } from './fixtures.ts'

const ENDS_PANES = { panes: { outliveApp: false } }

test('with `outliveApp` off, Quit names the agents in a turn and the running programs, asks once, and ends them only on a yes', async ({
  box,
  launch,
}) => {
  box.write('data/settings.json', ENDS_PANES)
  const desktop = await launch()
  await desktop.window()
  const { pid } = await agentIn(box, 'Migrate', 'working')
  await agentIn(box, 'Review', 'blocked')
  await agentIn(box, 'Resting', 'idle')
  await box.spawn('shell', '--name', 'Notes', '--', 'cat')
  for (let times = 0; times < 3; times++) await desktop.requestQuit()
  const { message, detail } = await desktop.question()
  expect(message).toContain('3 panes')
  expect(detail).toMatch(/^• Migrate \(working\)\n• Review \(needs you\)\n• Notes \(running cat\)\n\n/)

  // Panes run on while the question is open.
  await box.spawn('shell', '--name', 'Meanwhile', '--', 'sh', '-c', 'echo alive; cat')
  await box.waitForText('Meanwhile', 'alive')
  expect(noted(box, 'asked')).toHaveLength(1)
  await desktop.answer('Cancel')
  expect(await box.show('Migrate')).toMatchObject({ pid, state: 'working' })

  await desktop.requestQuit()
  await desktop.answer('Quit')
  expect(await desktop.exited).toEqual([0, null])
  expect(isRunning(pid!)).toBe(false)
})

test('Quit with no window asks in one, and closing that window is a no', async ({ box, desktop }) => {
  await desktop.closeWindow(await desktop.window())
  await agentIn(box, 'Migrate', 'working')
  await desktop.requestQuit()
  expect(await desktop.question()).toMatchObject({ window: 2 })
  await desktop.closeWindow(await desktop.window(2))
  expect((await box.show('Migrate')).state).toBe('working')
  await desktop.requestQuit()
  await desktop.window(3)
  expect(await desktop.question()).toMatchObject({ window: 3 })
})

test('`outliveApp` can be turned off under a host, and Quit then ends idle panes with no question', async ({
  box,
  desktop,
}) => {
  await desktop.window()
  const { pid } = await agentIn(box, 'Resting', 'idle')
  await box.spawn('shell')
  await box.call('settings', { key: ['panes', 'outliveApp'], value: false })
  await desktop.quit()
  expect(isRunning(pid!)).toBe(false)
})

test('a client that watches and asks all through a quit is told so, and causes no fault', async ({ box, desktop }) => {
  await desktop.window()
  const client = await box.connect()
  client.sendText(JSON.stringify({ type: 'watch' }))
  // The app outlives its store by a moment only, so requests must always be waiting.
  const askUntilRefused = async () => {
    for (;;) await Promise.all([client.call('dismiss', { notice: 'restore' }), client.call('list', {})])
  }
  const refusals = Promise.all(Array.from({ length: 100 }, () => askUntilRefused().catch(toFailure)))
  await desktop.quit()
  expect(new Set((await refusals).map(({ code }) => code))).toEqual(new Set(['NOT_RUNNING']))
})

const ENDINGS: Record<string, (desktop: DesktopApp, box: Sandbox) => Promise<unknown>> = {
  '`callsign stop`': (_desktop, box) => box.json(['stop']),
  SIGTERM: (desktop) => desktop.signal('SIGTERM'),
}

for (const [ending, end] of Object.entries(ENDINGS)) {
  for (const isAsking of [false, true]) {
    test(`${ending} ${isAsking ? 'does not wait for an open question' : 'asks nothing'}`, async ({ box, desktop }) => {
      await desktop.window()
      const { pid } = await agentIn(box, 'Migrate', 'working')
      if (isAsking) await desktop.requestQuit().then(() => desktop.question())
      await end(desktop, box)
      expect(await desktop.exited).toEqual([0, null])
      expect(noted(box, 'asked')).toHaveLength(isAsking ? 1 : 0)
      expect(isRunning(pid!)).toBe(false)
    })
  }
}
