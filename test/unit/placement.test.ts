import { expect, test } from 'vitest'
import { placeOnScreen } from '../../src-main/electron/placement.ts'

const laptop = { x: 0, y: 25, width: 1440, height: 875 }
const monitor = { x: -1920, y: 0, width: 1920, height: 1080 }

test.each([
  ['across two displays', { x: -400, y: 100, width: 800, height: 600 }],
  ['snapped, with its invisible border outside', { x: -1927, y: -7, width: 974, height: 1094 }],
  ['a little over an edge', { x: 700, y: 100, width: 800, height: 600 }],
])('a window %s stays where it is', (_where, bounds) => {
  expect(placeOnScreen(bounds, [laptop, monitor])).toEqual(bounds)
})

test.each([
  ['on no display goes to the primary one', { x: -5000, y: 100 }, { x: 0, y: 100 }],
  ['mostly out of view goes to the display that it touches', { x: -2600, y: 100 }, { x: -1920, y: 100 }],
  ['whose title bar is out of reach comes down', { x: 100, y: -20 }, { x: 100, y: 25 }],
])('a window %s', (_promise, from, to) => {
  const size = { width: 800, height: 600 }
  expect(placeOnScreen({ ...from, ...size }, [laptop, monitor])).toEqual({ ...to, ...size })
})
