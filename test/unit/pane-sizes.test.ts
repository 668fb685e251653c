import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { insertPane, type Layout } from '../../src-shared/layout.ts'
import { evened, extentsOf, fitted, hasRoom, MIN_PANE, movedDivider, type Extent } from '../../src-shared/pane-sizes.ts'
import { toWindowView } from '../../src-shared/window-view.ts'

const STAGE = { right: 1000, down: 700 }
const split = (id: string, first: Layout, second: Layout, ratio = 0.5): Layout => {
  return { id, direction: 'right', ratio, first, second }
}

function sizesIn(layout: Layout, extent: Extent): Extent[] {
  if (typeof layout === 'string') return [extent]
  const [first, second] = extentsOf(layout, extent)
  return [...sizesIn(layout.first, first), ...sizesIn(layout.second, second)]
}
const widthsIn = (layout: Layout) => sizesIn(layout, STAGE).map(({ right }) => Math.round(right))

test('no pane is shown under the least size while there is room for all', async () => {
  const step = fc.record({ at: fc.nat(), direction: fc.constantFrom('right', 'down') })
  const property = fc.property(fc.array(step, { maxLength: 10 }), (steps) => {
    const layout = steps.reduce<Layout>(
      (before, { at, direction }, index) =>
        insertPane(before, `${index + 1}`, { beside: `${at % (index + 1)}`, direction, splitId: `s${index}` }),
      '0',
    )
    for (const direction of ['right', 'down'] as const) {
      const least = Math.min(...sizesIn(fitted(layout, STAGE), STAGE).map((size) => size[direction]))
      expect(least > MIN_PANE[direction] - 0.001).toBe(hasRoom(layout, direction, STAGE))
    }
  })
  await fc.assert(property)
})

test('evening gives the panes of a row one width, however they are nested', () => {
  expect(widthsIn(evened(split('a', '1', split('b', split('c', '2', '3', 0.9), '4'))))).toEqual([250, 250, 250, 250])
})

test('every divider can be moved from some pane, and none past the least size', () => {
  const layout = split('outer', split('left', '1', '2'), split('right', '3', '4'))
  const move = (paneId: string, pixels = 10) => movedDivider(layout, STAGE, { paneId, side: 'left', pixels })
  expect(['1', '2', '3', '4'].map((id) => move(id)?.splitId)).toEqual(['left', 'outer', 'right', 'right'])
  expect([move('2')?.ratio, move('2', 900)?.ratio]).toEqual([0.49, 0.4])
  expect(movedDivider(layout, STAGE, { paneId: '1', side: 'up', pixels: 10 })).toBeUndefined()
})

test('the one zoomed tab that version 0.2 saved is still zoomed', () => {
  expect(toWindowView({ zoomedTabId: 't1' }).zoomedTabIds).toEqual(['t1'])
})
