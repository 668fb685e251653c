import { EventEmitter } from 'node:events'
import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { setImmediate as nextTurn } from 'node:timers/promises'
import { expect, onTestFinished, test, vi } from 'vitest'
import { recordsIn } from '../../src-main/panes/records.ts'
import { Restore } from '../../src-main/panes/restore.ts'
import { Views } from '../../src-main/panes/views.ts'
import type { Supervisor } from '../../src-main/sessions/terminal/supervisor.ts'
import { Store } from '../../src-main/store/store.ts'
import { Checkouts } from '../../src-main/worktrees/checkouts.ts'

test('a change is announced, unless the store closes first', async () => {
  const folder = mkdtempSync(join(tmpdir(), 'callsign-test-'))
  onTestFinished(() => rmSync(folder, { recursive: true }))
  const records = recordsIn(new Store(join(folder, 'callsign.db')))
  // With no panes, it is asked nothing.
  const supervisor = new EventEmitter() as Supervisor
  const views = new Views(records, supervisor, new Restore(records, supervisor), new Checkouts(records))
  const announced = vi.fn()
  views.on('workspace', announced)
  supervisor.emit('change')
  await nextTurn()
  expect(announced).toHaveBeenCalledOnce()

  supervisor.emit('change')
  records.store.close()
  expect(() => views.flush()).not.toThrow()
  expect(announced).toHaveBeenCalledOnce()
})
