import { setImmediate as nextTurn } from 'node:timers/promises'
import { getHeapStatistics } from 'node:v8'
import { expect, onTestFinished, test, vi } from 'vitest'
import { collectWhenIdle } from '../../src-shared/node/idle-collector.ts'

const heapBytes = () => getHeapStatistics().total_physical_size

test('an idle thread gives back the heap that its work took, and then has no timer', async () => {
  vi.useFakeTimers({ toFake: ['setTimeout'] })
  onTestFinished(() => void vi.useRealTimers())
  const before = heapBytes()
  collectWhenIdle()
  const work = Array.from({ length: 1_000_000 }, (_, index) => ({ text: `line ${index}` }))
  expect(heapBytes()).toBeGreaterThan(before + 50_000_000)
  work.length = 0
  while (vi.getTimerCount() === 0) await nextTurn()
  while (heapBytes() > before + 10_000_000) await vi.advanceTimersToNextTimerAsync()
  for (let turn = 0; turn < 5; turn++) await vi.advanceTimersToNextTimerAsync().then(() => nextTurn())
  expect(vi.getTimerCount()).toBe(0)
})
