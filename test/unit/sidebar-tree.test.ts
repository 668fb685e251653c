import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { panesIn, rowsOf, showsBranch, treeOf } from '../../src-renderer/sidebar/tree.ts'
import type { Pane } from '../../src-shared/model.ts'

const pane = (id: string, more: Partial<Pane> = {}): Pane => {
  return {
    id,
    tabId: id,
    kind: 'claude',
    title: id,
    cwd: '/shop',
    project: '/shop',
    state: 'idle',
    handle: `h-${id}`,
    ...more,
  }
}
const on = (branch: string) => ({ worktree: { path: `/${branch}`, branch } })
const outline = (panes: Pane[]) =>
  rowsOf(treeOf(panes), () => false).map(
    (row) => '-'.repeat(row.level - 1) + row.node.key + (showsBranch(row) ? '*' : ''),
  )

test("a fork stands under its parent and not its starter, and neither repeats the other's branch", () => {
  expect(
    outline([
      pane('fork', { forkedFrom: 'h-worker', startedBy: 'lead', ...on('feat') }),
      pane('lead'),
      pane('worker', { startedBy: 'lead', ...on('feat') }),
      pane('away', { startedBy: 'lead', project: '/api' }),
      pane('orphan', { forkedFrom: 'h-closed', startedBy: 'mcp', ...on('fix') }),
    ]),
  ).toEqual(['project /shop', '-lead', '--worker*', '---fork', '--away', '-orphan*'])
})

test('every pane has one row, whoever started or forked whom', async () => {
  const id = fc.constantFrom('0', '1', '2', '3', 'closed')
  const links = fc.array(fc.tuple(id, id, fc.constantFrom('a', 'b')), { maxLength: 4 })
  const property = fc.property(links, (all) => {
    const panes = all.map(([startedBy, parent, branch], at) =>
      pane(`${at}`, { startedBy, forkedFrom: `h-${parent}`, ...on(branch) }),
    )
    expect(panesIn(treeOf(panes)).sort((one, other) => one.id.localeCompare(other.id))).toEqual(panes)
  })
  await fc.assert(property)
})
