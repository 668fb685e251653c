import { expect } from '@playwright/test'
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { noted, type DesktopApp } from '../support/desktop-app.ts'
import { agentIn } from '../support/reporting-agent.ts'
import { isRunning, type Sandbox } from '../support/sandbox.ts'
import { choose, pane } from '../support/window-parts.ts'
import { test } from './fixtures.ts'

/** It keeps its count in a file too, which a test can read while no core runs. */
const COUNT = 'n=0; while :; do n=$((n + 1)); echo "line $n"; echo $n >> count; sleep 0.05; done'

const ENDINGS: Record<string, (desktop: DesktopApp, box: Sandbox) => Promise<unknown>> = {
  Quit: (desktop) => desktop.quit(),
  SIGKILL: (desktop) => desktop.signal('SIGKILL'),
  async 'a hand-over'(desktop, box) {
    await box.call('handOver', {})
    expect(await desktop.exited).toEqual([0, null])
  },
}

for (const [ending, end] of Object.entries(ENDINGS)) {
  test(`after ${ending} the next app has the same processes, and every line`, async ({ box, launch }) => {
    if (ending === 'Quit') box.write('data/electron/quit-explained', '')
    const before = await launch()
    await before.window()
    const agent = await agentIn(box, 'Migrate', 'working')
    const shell = await box.spawn('shell', '--name', 'Count', '--', 'sh', '-c', COUNT)
    await box.waitForText('Count', 'line 2')
    const { host } = await box.call('status', {})
    await end(before, box)
    expect(noted(box, 'asked')).toEqual([])

    const printed = () => readFileSync(join(box.project, 'count'), 'utf8').split('\n').length
    const atEnd = printed()
    await expect.poll(printed).toBeGreaterThan(atEnd + 5)
    const after = await launch()
    const page = await after.window()
    expect(await box.call('status', {})).toMatchObject({ pid: after.pid, host })
    expect(await box.show('Migrate')).toMatchObject({ pid: agent.pid, state: 'working' })
    expect(await box.show('Count')).toMatchObject({ pid: shell.pid, state: 'running' })
    const atReturn = printed()
    await page.getByRole('tab', { name: 'Count' }).click()
    await expect(pane(page, 'Count')).toContainText(/line\s\d+/)
    await box.waitForText('Count', `^line ${atReturn}$`)
    const lines = (await box.call('capture', { target: 'Count', lines: 5000 })).text.split('\n').slice(0, atReturn)
    expect(lines).toEqual(Array.from({ length: atReturn }, (_, index) => `line ${index + 1}`))
  })
}

test('the first Quit that leaves a pane running says so, until it has been agreed to', async ({ box, launch }) => {
  const first = await launch()
  await first.window()
  const { pid } = await agentIn(box, 'Migrate', 'working')
  await first.requestQuit()
  expect(await first.question()).toMatchObject({
    message: 'Your agents keep running after you quit.',
    buttons: ['Quit', 'Quit and End Agents', 'Cancel'],
  })
  await first.answer('Cancel')
  await first.requestQuit()
  await first.answer('Quit and End Agents')
  await expect.poll(() => noted(box, 'asked').at(-1)).toBe('Quit while a pane is busy?')
  await first.answer('Cancel')
  await first.requestQuit()
  await first.answer('Quit')
  expect(await first.exited).toEqual([0, null])

  const second = await launch()
  await second.window()
  await second.quit()
  expect(noted(box, 'asked')).toHaveLength(4)
  expect(isRunning(pid!)).toBe(true)
})

for (const core of ["the app's own", 'one that the app has joined']) {
  test(`Quit and End Agents names the busy panes and leaves no process, when the core is ${core}`, async ({
    box,
    launch,
  }) => {
    if (core.includes('joined')) await box.startCore()
    const desktop = await launch()
    const page = await desktop.window()
    const panes = [await agentIn(box, 'Migrate', 'working'), await box.spawn('shell')]
    const status = await box.call('status', {})
    await choose(page, 'Quit and End Agents')
    expect((await desktop.question()).detail).toMatch(/^• Migrate \(working\)\n\n/)
    await desktop.answer('Quit and End Agents')
    expect(await desktop.exited).toEqual([0, null])
    const pids = [status, status.host!, ...panes].map(({ pid }) => pid!)
    await expect.poll(() => pids.filter(isRunning)).toEqual([])
  })
}

test('Quit and End Agents ends the panes of a joined core that has died', async ({ box, launch }) => {
  const status = await box.startCore()
  const { pid } = await agentIn(box, 'Migrate', 'working')
  const desktop = await launch()
  const page = await desktop.window()
  process.kill(status.pid, 'SIGKILL')
  await expect(page.getByRole('alert')).toContainText('not answering')
  await choose(page, 'Quit and End Agents')
  await desktop.answer('Quit and End Agents')
  expect(await desktop.exited).toEqual([0, null])
  await expect.poll(() => [pid!, status.host!.pid].filter(isRunning)).toEqual([])
})

test('the host waits for the first pane, which runs all the same if it cannot start', async ({ box, desktop }) => {
  const page = await desktop.window()
  expect((await box.call('status', {})).host).toBeUndefined()
  // So that its address cannot be published.
  box.folder('data/run/host.json')
  await box.spawn('shell', '--name', 'First', '--', 'sh', '-c', 'echo started; cat')
  await expect(pane(page, 'First')).toContainText('started')
  await expect(page.getByRole('alert')).toContainText('Panes will end with the core')
  expect(box.log()).toContain('starting the host')
  box.write('data/core.log', '')
})
