import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { ROOT } from '../../support/sandbox.ts'
import { pass } from './clock.ts'
import { ScriptedCore } from './scripted-core.ts'

test('panes whose notes are in format 1 are adopted', async () => {
  const core = await ScriptedCore.start()
  const [codex, shell] = [await core.spawn('shell'), await core.spawn('shell')]
  const job = shell.program.startJob('claude')
  await core.quit()
  const saved = readFileSync(join(ROOT, 'test/fixtures/notes-1.json'), 'utf8')
  const notes = JSON.parse(saved.replaceAll('/scratch', core.box.root).replaceAll('8388611', String(job.pid)))
  for (const [index, { id }] of (await core.host.list()).entries()) await core.host.keep(id, notes[index])
  await core.start()
  await pass(100)
  const panes = () => notes.map(({ paneId }: { paneId: string }) => core.pane(paneId))
  expect(panes()).toMatchObject([
    { kind: 'codex', state: 'blocked', pid: codex.program.pid },
    { kind: 'claude', state: 'working', pid: shell.program.pid },
  ])
  shell.program.print('\x1b]7501;state=done:app=claude-code\x07')
  await pass(2000)
  expect(panes()[1]).toMatchObject({ state: 'idle', lastTurn: { outcome: 'done' } })
})
