import { vi } from 'vitest'

/* Fake time that moves only while no file or child process is being waited for, so that a slow machine changes nothing. */

const realTimeout = setTimeout
const FILE_REQUEST = /^FSReq|CloseReq$/
const LONGEST_CALL_MS = 5 * 60_000

// Fake timers reach neither this module nor `AbortSignal.timeout`.
vi.mock('node:timers/promises', async (original) => ({
  ...(await original<object>()),
  setTimeout: (ms: number) => new Promise((resolve) => setTimeout(resolve, ms)),
}))

/** Returns what stops it. */
export function useClock() {
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout', 'setInterval', 'clearInterval', 'Date', 'performance'] })
  const timeout = vi.spyOn(AbortSignal, 'timeout').mockImplementation((ms) => {
    const limit = new AbortController()
    setTimeout(() => limit.abort(new DOMException('Timed out', 'TimeoutError')), ms)
    return limit.signal
  })
  return () => {
    timeout.mockRestore()
    vi.useRealTimers()
  }
}

async function settle() {
  for (let quietTurns = 0; quietTurns < 3;) {
    await new Promise((resolve) => setImmediate(resolve))
    const awaited = process.getActiveResourcesInfo()
    const hasChild = awaited.includes('ProcessWrap')
    quietTurns = hasChild || awaited.some((name) => FILE_REQUEST.test(name)) ? 0 : quietTurns + 1
    if (hasChild) await new Promise((resolve) => realTimeout(resolve, 2))
  }
}

async function runUntil(isOver: () => boolean, limitMs: number) {
  let isLate = false
  const limit = setTimeout(() => (isLate = true), limitMs)
  const goesOn = () => !isOver() && !isLate
  for (await settle(); goesOn(); await settle()) vi.advanceTimersToNextTimer()
  clearTimeout(limit)
}

export function pass(ms: number) {
  return runUntil(() => false, ms)
}

/** Lets time pass until the work has settled. */
export async function finish<T>(work: Promise<T>): Promise<T> {
  let isOver = false
  const note = () => (isOver = true)
  work.then(note, note)
  await runUntil(() => isOver, LONGEST_CALL_MS)
  if (!isOver) throw new Error('It is still waiting after five minutes.')
  return work
}
