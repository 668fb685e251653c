import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { neighbourOf, paneIdsOf, type Layout } from '../../src-shared/layout.ts'
import { addPane, closePane, movePane, swapPanes, type TabState } from '../../src-shared/tabs.ts'

const isAgent = (paneId: string) => paneId.startsWith('agent')

const step = fc.record({
  type: fc.constantFrom('open', 'split', 'split', 'split', 'swap', 'move', 'moveOut', 'close'),
  one: fc.nat(),
  other: fc.nat(),
  kind: fc.constantFrom('agent', 'shell'),
  direction: fc.constantFrom('right' as const, 'down' as const),
})
type Step = typeof step extends fc.Arbitrary<infer T> ? T : never

const panesOf = (tabs: TabState[]) => tabs.flatMap(({ layout }) => paneIdsOf(layout))

/** Applies a step, and says which panes should then be open. */
function apply(tabs: TabState[], { type, kind, direction, ...picks }: Step, serial: number): [TabState[], string[]] {
  const open = panesOf(tabs)
  const [one = '', other = ''] = [open[picks.one % open.length], open[picks.other % open.length]]
  const fresh = `${kind}${serial}`
  const [newTab, beside] = [{ newTabId: `tab${serial}` }, { beside: other, direction, splitId: `split${serial}` }]
  if (type === 'open' || open.length === 0) return [addPane(tabs, fresh, newTab, isAgent), [...open, fresh]]
  if (type === 'split') return [addPane(tabs, fresh, beside, isAgent), [...open, fresh]]
  if (type === 'swap') return [swapPanes(tabs, one, other, isAgent), open]
  if (type === 'close') return [closePane(tabs, one, isAgent), open.filter((id) => id !== one)]
  return [movePane(tabs, one, type === 'move' ? beside : newTab, isAgent), open]
}

function afterEachStep(check: (before: TabState[], after: TabState[], open: string[]) => void) {
  return fc.assert(
    fc.property(fc.array(step, { minLength: 1, maxLength: 40, size: 'max' }), (steps) => {
      steps.reduce<TabState[]>((before, next, serial) => {
        const [after, open] = apply(before, next, serial)
        check(before, after, open)
        return after
      }, [])
    }),
    { numRuns: 150 },
  )
}

test('under any splits, swaps, moves and closes, each open pane is in exactly one tab, which has a focus', async () => {
  await afterEachStep((_before, after, open) => {
    expect(panesOf(after).sort()).toEqual(open.toSorted())
    expect(after.filter((tab) => !paneIdsOf(tab.layout).includes(tab.focusedPaneId))).toEqual([])
  })
})

test('a tab keeps its source pane while it holds it, then passes to its first agent, and a plain tab of several panes stays plain', async () => {
  await afterEachStep((before, after) => {
    const expected = after.map(({ id, layout }) => {
      const [paneIds, old] = [paneIdsOf(layout), before.find((tab) => tab.id === id)]
      if (old && old.sourcePaneId === undefined && paneIds.length > 1) return undefined
      return paneIds.find((paneId) => paneId === old?.sourcePaneId) ?? paneIds.find(isAgent)
    })
    expect(after.map(({ sourcePaneId }) => sourcePaneId)).toEqual(expected)
  })
})

const split = (direction: 'right' | 'down', first: Layout, second: Layout, ratio = 0.5) => ({
  id: 's',
  direction,
  ratio,
  first,
  second,
})

test('the source passes left to right and depth first, past shells', () => {
  const layout = split('right', split('down', 'shell1', split('right', 'agent1', 'agent2')), 'agent3')
  const [tab] = closePane([{ id: 't', layout, sourcePaneId: 'agent1', focusedPaneId: 'agent3' }], 'agent1', isAgent)
  expect(tab).toMatchObject({ sourcePaneId: 'agent2', focusedPaneId: 'agent3' })
})

test('focus moves to the pane that shares the most of an edge', () => {
  const layout = split('right', 'left', split('down', 'top', 'bottom', 0.3))
  expect(neighbourOf(layout, 'left', 'right')).toBe('bottom')
  expect(neighbourOf(layout, 'top', 'left')).toBe('left')
  expect(neighbourOf(layout, 'bottom', 'up')).toBe('top')
  expect(neighbourOf(layout, 'left', 'down')).toBeUndefined()
})
