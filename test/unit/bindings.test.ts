import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { belongsToTerminal, normalizeKey, resolveBindings } from '../../src-shared/bindings.ts'
import { joinWords, splitWords } from '../../src-shared/words.ts'

test.each([true, false])('no default key is malformed, shared or taken from the terminal (macOS: %s)', (isMac) => {
  const { keys, problems } = resolveBindings({}, isMac)
  expect([problems, Object.values(keys).flat().filter(belongsToTerminal)]).toEqual([[], []])
})

test('a key is read in any case and order, and one that would only type is refused', () => {
  expect(['shift+CONTROL+p', 'cmd + pageup', 'f5', 'Ctrl+,'].map(normalizeKey)).toEqual([
    'Ctrl+Shift+P',
    'Cmd+PageUp',
    'F5',
    'Ctrl+,',
  ])
  for (const written of ['', 'P', 'Shift+P', 'Ctrl+', 'Ctrl+Shift', 'Hyper+P', 'constructor+P'])
    expect(normalizeKey(written)).toBeUndefined()
})

test("the user's key wins over a default, and every mistake is reported", () => {
  const { keys, problems } = resolveBindings(
    { rename: ['ctrl+shift+t', 'nonsense'], closePane: [], find: ['Ctrl+F'], none: [] },
    false,
  )
  expect(keys).toMatchObject({ rename: ['Ctrl+Shift+T'], newTab: ['Alt+Shift+T'], closePane: [], find: ['Ctrl+F'] })
  expect(problems.map(({ text }) => text).join('\n')).toMatch(
    /"none"[^]*"nonsense"[^]*Ctrl\+F no longer[^]*runs Rename, and not New Tab/,
  )
})

test('the default key of a command that only the app has gives way without a report', () => {
  const { keys, problems } = resolveBindings({ find: ['F11'], rename: ['Ctrl+Shift+Q'] }, false)
  expect(keys).toMatchObject({ find: ['F11'], fullScreen: [], rename: ['Ctrl+Shift+Q'], quit: [] })
  expect(problems).toEqual([])
  expect(resolveBindings({ find: ['F11'], fullScreen: ['F11'] }, false).problems).toHaveLength(1)
})

test('arguments survive being shown as a line', async () => {
  expect(splitWords(String.raw` --model  "a b" C:\x --x='$HOME'`)).toEqual([
    '--model',
    'a b',
    String.raw`C:\x`,
    '--x=$HOME',
  ])
  const word = fc.string({ unit: fc.constantFrom(...`a '"\\$é`.split('')) })
  await fc.assert(
    fc.property(fc.array(word), (words) => {
      expect(splitWords(joinWords(words))).toEqual(words)
    }),
  )
})
