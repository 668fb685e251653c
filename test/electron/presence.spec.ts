import { expect } from '@playwright/test'
import { agentIn, setState, test, windowOf } from './fixtures.ts'

test('with no window open, the tray counts the agents that work or need you', async ({ box, electron }) => {
  const tray = async () => (await electron.call('presence')).tray
  await (await windowOf(electron)).page.close()
  expect(await tray()).toMatchObject({
    image: 'tray.png',
    rows: ['[No agent is working]', 'Show Callsign', 'New Window', 'Quit'],
  })
  await agentIn(box, 'One', 'working')
  await agentIn(box, 'Two', 'working')
  await expect.poll(tray).toMatchObject({ text: 'Callsign: 2 agents working', image: 'tray.png' })
  await setState(box, 'Two', 'blocked')
  await expect
    .poll(tray)
    .toMatchObject({ text: 'Callsign: 1 agent needs you, 1 agent working', image: 'tray-needs-you.png' })

  const { menusSet } = (await tray())!
  await box.json(['rename', 'One', 'Renamed'])
  expect(await tray()).toMatchObject({ menusSet })
  await setState(box, 'Two', 'idle')
  await expect.poll(tray).toMatchObject({ text: 'Callsign: 1 agent working', image: 'tray.png' })
})

test('the tray brings a window back, opens another, and quits', async ({ electron }) => {
  const frames = () => electron.call('frames')
  await electron.call('closeWindow', (await windowOf(electron)).id)
  await electron.call('clickPresence')
  const { id } = await windowOf(electron, 1)
  await electron.call('arrange', id, { minimized: true })
  await electron.call('clickPresence', 'Show Callsign')
  await expect.poll(frames).toMatchObject([{ id, minimized: false }])
  await electron.call('clickPresence', 'New Window')
  await windowOf(electron, 2)
  const [back, front] = await frames()
  expect(front!.bounds.x).toBeGreaterThan(back!.bounds.x)
  void electron.call('clickPresence', 'Quit')
  expect(await electron.exited).toEqual([0, null])
})

test('the tray follows a core that it joined, through a restart of that core', async ({ box, launch }) => {
  await box.serve()
  await agentIn(box, 'One', 'working')
  const electron = launch()
  const summary = async () => (await electron.call('presence')).tray?.rows[0]
  await (await windowOf(electron)).page.close()
  await expect.poll(summary).toBe('[1 agent working]')
  await box.json(['stop'])
  await expect.poll(summary).toBe('[The core is not running]')
  await box.serve()
  await expect.poll(summary).toBe('[No agent is working]')
})

test('on macOS the Dock stands for the tray, with a badge for the agents that need you', async ({ box, launch }) => {
  const electron = launch({ hasDock: true })
  await electron.call('closeWindow', (await windowOf(electron)).id)
  await agentIn(box, 'One', 'blocked')
  await expect
    .poll(() => electron.call('presence'))
    .toMatchObject({ tray: undefined, dock: { text: '1', rows: ['[1 agent needs you]', 'New Window'] } })
  await setState(box, 'One', 'idle')
  await expect.poll(() => electron.call('presence')).toMatchObject({ dock: { text: '' } })
  await electron.call('clickPresence')
  await windowOf(electron, 1)
})
