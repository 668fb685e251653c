import { closeSync, openSync, readdirSync } from 'node:fs'
import { devNull } from 'node:os'

/**
 * For a child that outlives the app. On Linux it would inherit Chromium's descriptors, and so keep its ports and its
 * single-instance socket open, and an AppImage mounted. `start` gets what to add to its `stdio`, after the first three.
 */
export function withNothingInherited<Child>(start: (rest: (number | 'ignore')[]) => Child): Child {
  if (process.platform !== 'linux' || !process.versions['electron']) return start([])
  const open = readdirSync('/proc/self/fd').map(Number)
  const nothing = openSync(devNull, 'r+')
  const all = Array.from({ length: Math.max(...open) + 1 }, (_, fd) => (open.includes(fd) ? nothing : 'ignore'))
  try {
    return start(all.slice(3))
  } finally {
    closeSync(nothing)
  }
}
