import { Session } from 'node:inspector'
import { PerformanceObserver } from 'node:perf_hooks'
import { setImmediate as nextTurn } from 'node:timers/promises'
import { getHeapStatistics } from 'node:v8'

const IDLE_FOR_MS = 10_000
/** Less is not worth a pause. */
const MIN_GROWTH_BYTES = 4_000_000

function heldBytes(): number {
  const { total_physical_size: heap, external_memory: buffers } = getHeapStatistics()
  return heap + buffers
}

function cpuMs(): number {
  const { user, system } = process.threadCpuUsage()
  return (user + system) / 1000
}

/** Unlike an ordinary collection, the inspector's also shrinks the heap. No port is opened. */
async function collect(): Promise<void> {
  const session = new Session()
  session.connect()
  await new Promise((resolve) => session.post('HeapProfiler.collectGarbage', resolve))
  // The answer comes from inside the session's own work.
  await nextTurn()
  session.disconnect()
}

/**
 * Gives this thread's garbage back to the system after a spell of work. V8 collects only as it allocates, so an idle
 * thread would keep the heap of its busiest moment. Only V8's own collections start the timer, so nothing runs at rest.
 * The thread is idle while it uses less than `idleShare` of a core. The default suits one that keys cross, since it pauses.
 * Returns what to call when live data has been let go, which grows nothing.
 */
export function collectWhenIdle(idleShare: number = 0.01): () => void {
  let afterLast = 0
  let isWaiting = false
  const check = async (cpuBefore: number): Promise<void> => {
    if (cpuMs() - cpuBefore < idleShare * IDLE_FOR_MS) {
      await collect()
      afterLast = heldBytes()
    }
    isWaiting = false
    awaitIdleness()
  }
  const awaitIdleness = (): void => {
    const held = heldBytes()
    afterLast = Math.min(afterLast, held)
    if (isWaiting || held < afterLast + MIN_GROWTH_BYTES) return
    isWaiting = true
    const cpuBefore = cpuMs()
    setTimeout(() => void check(cpuBefore), IDLE_FOR_MS).unref()
  }
  new PerformanceObserver(awaitIdleness).observe({ type: 'gc' })
  return () => {
    afterLast = 0
    awaitIdleness()
  }
}
