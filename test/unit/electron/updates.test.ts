import { expect, onTestFinished, test, vi } from 'vitest'
import { checkRegularly } from '../../../src-main/electron/updates/schedule.ts'
import { isOlder } from '../../../src-shared/version-order.ts'
import { DEFAULT_SETTINGS } from '../../../src-shared/settings.ts'
import { OTHER_VERSION, VERSION } from '../../support/other-version.ts'
import { watchedCore } from './fixtures.ts'

const HOUR_MS = 3_600_000

test('the app checks by itself four times a day, and only while it knows that `updates.check` is on', () => {
  vi.useFakeTimers()
  onTestFinished(() => void vi.useRealTimers())
  const [watch] = watchedCore()
  const check = vi.fn()
  checkRegularly(watch, check)
  const checksInADay = (version: string | undefined, isOn: boolean) => {
    check.mockClear()
    const settings = { ...DEFAULT_SETTINGS, updates: { check: isOn } }
    for (let hour = 0; hour < 24; hour++) {
      Object.assign(watch, { status: version && { version }, settings }).emit('change')
      vi.advanceTimersByTime(HOUR_MS)
    }
    return check.mock.calls.length
  }
  expect(checksInADay(undefined, true)).toBe(0)
  expect(checksInADay(OTHER_VERSION, true)).toBe(0)
  expect(checksInADay(VERSION, true)).toBe(4)
  expect(checksInADay(VERSION, false)).toBe(0)
})

test('versions are ordered by number, with a preview before its release', () => {
  const versions = ['0.2.0', '0.9.1', '0.10.0-beta.2', '0.10.0-beta.10', '0.10.0', '1.0.0']
  for (const [place, one] of versions.entries()) {
    expect(versions.filter((other) => isOlder(other, one))).toEqual(versions.slice(0, place))
  }
})
