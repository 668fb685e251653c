import { expect } from 'vitest'
import type { MemoryReport } from '../../src-shared/memory.ts'
import { test } from './fixtures.ts'

const HELD = 200e6

test("a pane's memory has all that it started, and none of that counts as another's or as Callsign's", async ({
  box,
}) => {
  const hold = `globalThis.held = Buffer.alloc(${HELD}, 1); console.log('holding'); setInterval(() => {}, 1e6)`
  box.script('hog', `node -e "${hold}"\necho over`)
  await box.spawn('shell', '--name', 'Small')
  await box.spawn('shell', '--name', 'Over', '--', 'true')
  await box.spawn('shell', '--name', 'Large')
  await box.call('send', { target: 'Large', text: 'hog' })
  await Promise.all([box.waitForText('Large', 'holding'), box.waitForState('Over', 'exited')])

  const { measure, panes, callsign, total } = await box.json<MemoryReport>(['memory'])
  const [large, small, over] = panes
  expect(measure).toBe(process.platform === 'linux' ? 'pss' : 'rss')
  expect(panes.map(({ title }) => title)).toEqual(['Large', 'Small', 'Over'])
  expect(large).toMatchObject({ processes: 3, state: 'running' })
  expect(large!.bytes).toBeGreaterThan(HELD)
  expect(small!.bytes).toBeLessThan(HELD / 10)
  expect(over).not.toHaveProperty('bytes')
  expect(callsign).toMatchObject([
    { part: 'core', processes: 1 },
    { part: 'host', processes: 1 },
  ])
  expect(total.bytes).toBe([...panes, ...callsign].reduce((sum, { bytes = 0 }) => sum + bytes, 0))
  expect((await box.run(['memory'])).stdout).toMatch(/^ +2\d\d MB +Large .*\n.* Small .*\n +- +Over .*exited$/m)
})
