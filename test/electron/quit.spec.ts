import { expect } from '@playwright/test'
import { toFailure } from '../../src-shared/errors.ts'
import { OTHER_VERSION, serveOtherVersion, VERSION } from '../support/other-version.ts'
import { isRunning, type Sandbox } from '../support/sandbox.ts'
import { pane } from '../support/window-parts.ts'
import { agentIn, test, windowOf } from './fixtures.ts'
import type { ElectronStandIn } from './stand-in/chromium-side.ts'

test('Quit names the agents in a turn, asks once, and ends them only on a yes', async ({ box, electron }) => {
  await windowOf(electron)
  const { pid } = await agentIn(box, 'Migrate', 'working')
  await agentIn(box, 'Review', 'blocked')
  await agentIn(box, 'Resting', 'idle')
  for (let times = 0; times < 3; times++) await electron.call('quit')
  const [question, ...others] = await electron.call('questions')
  expect(others).toEqual([])
  expect(question?.message).toContain('2 agents')
  expect(question?.detail).toMatch(/^• Migrate \(working\)\n• Review \(needs you\)\n\n/)

  // Panes run on while the question is open, and a stray Enter ends none.
  await box.spawn('shell', '--name', 'Meanwhile', '--', 'sh', '-c', 'echo alive; cat')
  await box.waitForText('Meanwhile', 'alive')
  await electron.call('answer', 'Enter')
  expect(await box.show('Migrate')).toMatchObject({ pid, state: 'working' })

  await electron.call('quit')
  await electron.call('answer', 'Quit')
  expect(await electron.exited).toEqual([0, null])
  expect(isRunning(pid!)).toBe(false)
})

test('Quit with no window asks in one, and closing that window is a no', async ({ box, electron }) => {
  await electron.call('closeWindow', (await windowOf(electron)).id)
  await agentIn(box, 'Migrate', 'working')
  await electron.call('clickPresence', 'Quit')
  const { id } = await windowOf(electron, 1)
  expect(await electron.call('questions')).toMatchObject([{ window: id }])
  await electron.call('closeWindow', id)
  expect((await box.show('Migrate')).state).toBe('working')
  await electron.call('clickPresence', 'Quit')
  expect(await electron.call('questions')).toMatchObject([{ window: (await windowOf(electron, 2)).id }])
})

test('Quit asks nothing when no agent is in a turn', async ({ box, electron }) => {
  await windowOf(electron)
  const { pid } = await agentIn(box, 'Resting', 'idle')
  await box.spawn('shell')
  void electron.call('quit')
  expect(await electron.exited).toEqual([0, null])
  expect(isRunning(pid!)).toBe(false)
})

test('Quit asks nothing about the agents of a core that the app only joined', async ({ box, launch }) => {
  await box.serve()
  const { pid } = await agentIn(box, 'Migrate', 'working')
  const electron = launch()
  await windowOf(electron)
  await expect.poll(() => electron.call('presence')).toMatchObject({ tray: { text: 'Callsign: 1 agent working' } })
  void electron.call('quit')
  expect(await electron.exited).toEqual([0, null])
  expect(electron.asked).toEqual([])
  expect(await box.show('Migrate')).toMatchObject({ pid, state: 'working' })
})

test('a client that watches and asks all through a quit is told so, and causes no fault', async ({ box, electron }) => {
  await windowOf(electron)
  const client = await box.connect()
  client.sendText(JSON.stringify({ type: 'watch' }))
  // The app outlives its store by a moment only, so requests must always be waiting.
  const askUntilRefused = async () => {
    for (;;) await Promise.all([client.call('dismiss', { notice: 'restore' }), client.call('list', {})])
  }
  const refusals = Promise.all(Array.from({ length: 100 }, () => askUntilRefused().catch(toFailure)))
  await electron.quit()
  expect(new Set((await refusals).map(({ code }) => code))).toEqual(new Set(['NOT_RUNNING']))
  expect(box.log()).toBe('')
})

const ENDINGS: Record<string, (electron: ElectronStandIn, box: Sandbox) => unknown> = {
  '`callsign stop`': (_electron, box) => box.json(['stop']),
  SIGTERM: (electron) => electron.process.kill('SIGTERM'),
  'a shutdown': (electron) => void electron.call('endSession', 'shutdown'),
  'a logout from Windows': (electron) => void electron.call('endSession', 'session-end'),
}

for (const [ending, end] of Object.entries(ENDINGS)) {
  for (const isAsking of [false, true]) {
    test(`${ending} ${isAsking ? 'does not wait for an open question' : 'asks nothing'}`, async ({ box, electron }) => {
      await windowOf(electron)
      const { pid } = await agentIn(box, 'Migrate', 'working')
      if (isAsking) await electron.call('quit')
      await end(electron, box)
      expect(await electron.exited).toEqual([0, null])
      expect(electron.asked).toHaveLength(isAsking ? 1 : 0)
      expect(isRunning(pid!)).toBe(false)
    })
  }
}

test('a core of another version is explained once, can be used, and outlives the app', async ({ box, launch }) => {
  const status = await serveOtherVersion(box)
  const { pid } = await agentIn(box, 'Migrate', 'working')
  const electron = launch()
  await expect(pane((await windowOf(electron)).page, 'Migrate')).toBeVisible()
  await expect.poll(() => electron.asked).toHaveLength(1)
  expect(await electron.call('questions')).toMatchObject([
    {
      message: `This app is Callsign ${VERSION}, and the running core is ${OTHER_VERSION}.`,
      detail: expect.stringContaining('`callsign stop`'),
      buttons: ['Carry On', 'Open in Browser'],
    },
  ])
  await electron.call('answer', 'Open in Browser')
  await expect.poll(() => electron.openedExternally).toEqual([status.url])

  await electron.call('clickPresence', 'New Window')
  await windowOf(electron, 1)
  void electron.call('quit')
  await electron.exited
  expect(electron.asked).toHaveLength(1)
  expect(await box.json(['status'])).toEqual(status)
  expect(await box.show('Migrate')).toMatchObject({ pid, state: 'working' })
})

test('a core of another version that starts behind a closed window is explained when one opens', async ({
  box,
  launch,
}) => {
  await box.serve()
  const electron = launch()
  await electron.call('closeWindow', (await windowOf(electron)).id)
  await box.json(['stop'])
  await serveOtherVersion(box)
  await agentIn(box, 'Migrate', 'working')
  await expect.poll(() => electron.call('presence')).toMatchObject({ tray: { text: 'Callsign: 1 agent working' } })
  expect(electron.asked).toEqual([])
  await electron.call('clickPresence')
  await windowOf(electron, 1)
  expect(electron.asked).toEqual([expect.stringContaining(OTHER_VERSION)])
  await electron.call('answer', 'Escape')
  await electron.quit()
  expect(electron.openedExternally).toEqual([])
})
