import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { setImmediate as nextTurn } from 'node:timers/promises'
import { expect, onTestFinished, test, vi } from 'vitest'
import { PaneSessions } from '../../src-main/panes/pane-sessions.ts'
import { recordsIn } from '../../src-main/panes/records.ts'
import { Restore } from '../../src-main/panes/restore.ts'
import { Views } from '../../src-main/panes/views.ts'
import { Store } from '../../src-main/store/store.ts'
import { Checkouts } from '../../src-main/worktrees/checkouts.ts'

test('a change is announced, unless the store closes first', async () => {
  const folder = mkdtempSync(join(tmpdir(), 'callsign-test-'))
  onTestFinished(() => rmSync(folder, { recursive: true }))
  const records = recordsIn(new Store(join(folder, 'callsign.db')))
  const sessions = new PaneSessions(records, () => expect.unreachable())
  const views = new Views(records, sessions, new Restore(records, sessions), new Checkouts(records))
  const announced = vi.fn()
  views.on('workspace', announced)
  sessions.emit('change')
  await nextTurn()
  expect(announced).toHaveBeenCalledOnce()

  sessions.emit('change')
  records.store.close()
  expect(() => views.flush()).not.toThrow()
  expect(announced).toHaveBeenCalledOnce()
})
