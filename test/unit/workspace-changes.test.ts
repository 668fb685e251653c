import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import type { Workspace } from '../../src-shared/model.ts'
import { applyChange, SentWorkspace } from '../../src-shared/workspace-changes.ts'

const overTheWire = (value: unknown) => JSON.parse(JSON.stringify(value))
const maybe = <T>(value: T) => fc.constantFrom(value, undefined)
const items = fc.uniqueArray(fc.record({ id: fc.constantFrom('a', 'b', 'c', 'd'), error: maybe('lost') }), {
  selector: ({ id }) => id,
})
const contents = fc.record({ panes: items, tabs: items, activeTabId: maybe('a') })
const workspaceOf = (content: object, revision: number) => ({ ...content, revision }) as Workspace

test("changes keep a client's workspace equal to the core's, and leave alone what is the same", async () => {
  await fc.assert(
    fc.property(contents, fc.array(contents), (first, later) => {
      const sent = new SentWorkspace(workspaceOf(first, 0))
      let shown: Workspace = overTheWire(workspaceOf(first, 0))
      for (const [index, content] of later.entries()) {
        const [before, change] = [shown, sent.changeTo(workspaceOf(content, index + 1))]
        if (change) shown = applyChange(before, overTheWire(change))
        expect(overTheWire(shown)).toEqual(overTheWire(workspaceOf(content, change ? index + 1 : before.revision)))
        for (const pane of shown.panes) {
          const old = before.panes.find(({ id }) => id === pane.id)
          expect(pane === old).toBe(old !== undefined && old.error === pane.error)
        }
        expect(sent.changeTo(workspaceOf(content, index + 1))).toBeUndefined()
      }
    }),
  )
})
