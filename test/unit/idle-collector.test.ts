import { setImmediate as nextTurn } from 'node:timers/promises'
import { getHeapStatistics } from 'node:v8'
import { expect, onTestFinished, test, vi } from 'vitest'
import { collectWhenIdle } from '../../src-shared/node/idle-collector.ts'

const heapBytes = () => getHeapStatistics().total_physical_size

test('an idle thread gives back the heap that its work took or has let go, and then has no timer', async () => {
  vi.useFakeTimers({ toFake: ['setTimeout'] })
  onTestFinished(() => void vi.useRealTimers())
  const before = heapBytes()
  const noteLetGo = collectWhenIdle()
  const lines = () => Array.from({ length: 1_000_000 }, (_, index) => ({ text: `line ${index}` }))
  const rest = async () => {
    while (vi.getTimerCount() === 0) await nextTurn()
    for (let turn = 0; turn < 5; turn++) await vi.advanceTimersToNextTimerAsync().then(() => nextTurn())
    expect(vi.getTimerCount()).toBe(0)
    return heapBytes() - before
  }

  lines().length = 0
  expect(heapBytes()).toBeGreaterThan(before + 50_000_000)
  expect(await rest()).toBeLessThan(10_000_000)

  const kept = lines()
  expect(await rest()).toBeGreaterThan(50_000_000)
  kept.length = 0
  noteLetGo()
  expect(await rest()).toBeLessThan(10_000_000)
})
