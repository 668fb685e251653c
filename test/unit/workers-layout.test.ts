import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { insertPane, paneIdsOf, removePane, type Layout } from '../../src-shared/layout.ts'
import { withWorker } from '../../src-shared/workers-layout.ts'

function sharesOf(layout: Layout, share = 1): number[] {
  if (typeof layout === 'string') return [Number(share.toFixed(3))]
  return [...sharesOf(layout.first, share * layout.ratio), ...sharesOf(layout.second, share * (1 - layout.ratio))]
}

function add(layout: Layout, added: string) {
  const workers = paneIdsOf(layout).filter((id) => id.startsWith('worker'))
  return withWorker(layout, { lead: 'lead', workers, added }, () => 'split')
}

test('workers share the room evenly, and the lead keeps a whole column', () => {
  const after = (count: number) =>
    Array.from({ length: count }).reduce<Layout>((layout, _, index) => add(layout, `worker${index}`)!, 'lead')
  expect(sharesOf(after(1))).toEqual([0.5, 0.5])
  expect(sharesOf(after(3))).toEqual([0.5, 0.167, 0.167, 0.167])
  expect(sharesOf(after(5))).toEqual([0.333, 0.111, 0.111, 0.111, 0.167, 0.167])
  expect(add(after(6), 'worker6')).toBeUndefined()
})

test("a new worker loses no pane, and leaves the room of anyone else's as it was", async () => {
  const step = fc.record({
    isWorker: fc.boolean(),
    beside: fc.nat(),
    direction: fc.constantFrom('right' as const, 'down' as const),
  })
  await fc.assert(
    fc.property(fc.array(step, { maxLength: 5 }), (steps) => {
      const before = steps.reduce<Layout>((layout, { isWorker, beside, direction }, index) => {
        const ids = paneIdsOf(layout)
        return insertPane(layout, `${isWorker ? 'worker' : 'other'}${index}`, {
          beside: ids[beside % ids.length]!,
          direction,
          splitId: 'split',
        })
      }, 'lead')
      const after = add(before, 'worker9')!
      expect(paneIdsOf(removePane(after, 'worker9')!).sort()).toEqual(paneIdsOf(before).sort())
      expect(paneIdsOf(after)).toContain('worker9')
      const others = (layout: Layout) =>
        sharesOf(layout).filter((_, index) => paneIdsOf(layout)[index]!.startsWith('other'))
      expect(others(after)).toEqual(others(before))
    }),
  )
})
