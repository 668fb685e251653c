import { expect, test } from 'vitest'
import { COMMAND_IDS, keysOf } from '../../src-shared/commands.ts'

test.each([true, false])('no key belongs to the terminal or to two commands (macOS: %s)', (isMac) => {
  const keys = COMMAND_IDS.flatMap((id) => keysOf(id, isMac))
  expect(keys.filter((key) => /^(Ctrl\+|Alt\+)+[A-Z]$/.test(key))).toEqual([])
  expect(keys).toEqual([...new Set(keys)])
})
