import { expect, test } from 'vitest'
import { periodOf } from '../../src-main/conversations/history/periods.ts'

test("a day is whole and this machine's, and a time keeps its zone", () => {
  expect(periodOf({ since: '2026-03-29', until: '2026-03-29' })).toEqual({
    since: new Date(2026, 2, 29).getTime(),
    until: new Date(2026, 2, 30).getTime() - 1,
  })
  expect(periodOf({ since: '2026-03-29T10:00+02:00', until: '2h' }, Date.UTC(2027, 0, 1, 2))).toEqual({
    since: Date.UTC(2026, 2, 29, 8),
    until: Date.UTC(2027, 0),
  })
})

test.each(['', '01/02/2026', '2026-02-30', '2026-03-01T25:00', '7', '3m', 'soon'])('"%s" is no date', (since) => {
  expect(() => periodOf({ since })).toThrow('since must be a day such as')
})

test('a period that ends before it begins is refused', () => {
  expect(() => periodOf({ since: '1d', until: '7d' })).toThrow('ends (7d) before it begins (1d)')
})
