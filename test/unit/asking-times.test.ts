import { afterEach, beforeEach, expect, test, vi } from 'vitest'
import { AskingTimes } from '../../src-main/worktrees/pull-requests/asking-times.ts'

const HOUR = 3_600_000

beforeEach(() => void vi.useFakeTimers())
afterEach(() => void vi.useRealTimers())

function setUp() {
  const remote = { pushed: 'a', isPending: false }
  let asked = 0
  const times = new AskingTimes(async (_path, ifPushedSince) => {
    if (ifPushedSince === remote.pushed) return { pushed: remote.pushed }
    asked++
    return { ...remote }
  })
  const askedIn = async (ms: number) => {
    await vi.advanceTimersByTimeAsync(ms)
    return [asked, (asked = 0)][0]
  }
  const window = new AbortController()
  return { remote, times, askedIn, window, show: (...paths: string[]) => times.show(window.signal, paths) }
}

test('at rest it asks once, however often the worktree is shown or a shell runs a command', async () => {
  const { times, askedIn, show } = setUp()
  show('task')
  show()
  show('task')
  expect(await askedIn(HOUR)).toBe(1)
  times.noteRest('task', false)
  expect([await askedIn(HOUR), vi.getTimerCount()]).toEqual([0, 0])
  times.noteRest('task', true)
  expect(await askedIn(HOUR)).toBe(1)
})

test('pending checks are followed to their end, but only while a window shows them', async () => {
  const { remote, askedIn, show, window } = setUp()
  remote.isPending = true
  show('task')
  expect(await askedIn(HOUR)).toBeGreaterThan(25)
  show()
  expect([await askedIn(HOUR), vi.getTimerCount()]).toEqual([0, 0])
  show('task')
  await askedIn(0)
  remote.isPending = false
  expect(await askedIn(HOUR)).toBe(1)

  remote.isPending = true
  show('task')
  window.abort()
  expect(await askedIn(HOUR)).toBe(1)
})

test('after a push from a shell it looks a few more times for checks that GitHub has yet to list', async () => {
  const { remote, times, askedIn, show } = setUp()
  show('task')
  await askedIn(HOUR)
  remote.pushed = 'b'
  times.noteRest('task', false)
  expect([await askedIn(HOUR), vi.getTimerCount()]).toEqual([4, 0])
})
