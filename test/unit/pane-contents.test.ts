import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { reopenLast } from '../../src-main/panes/closed-tabs.ts'
import { recordsIn } from '../../src-main/panes/records.ts'
import { MIGRATIONS } from '../../src-main/store/migrations.ts'
import { Store } from '../../src-main/store/store.ts'

const config = { CODEX_HOME: null, OTHER: '/a "b"' }
const codex = { type: 'agent', agent: 'codex', args: ['-m', 'é'], env: config }

/** Each as formats 1 to 4 had it, and as it is now. */
const PANES = [
  [
    { kind: 'shell', args: [], env: {} },
    { type: 'shell', env: {} },
  ],
  [
    { kind: 'shell', args: [], env: { SHELL: '/bin/zsh' } },
    { type: 'shell', env: { SHELL: '/bin/zsh' } },
  ],
  [
    { kind: 'shell', args: ['sh', '-c', '["x"]'], env: {} },
    { type: 'command', argv: ['sh', '-c', '["x"]'] },
  ],
  [{ kind: 'codex', args: codex.args, env: config, handle: 'c-own' }, codex],
  [
    { kind: 'codex', inShell: true, args: codex.args, env: { ...config, SHELL: '/bin/zsh' }, handle: 'c-typed' },
    { type: 'shell', env: { SHELL: '/bin/zsh' }, typed: codex },
  ],
] as const

const before = PANES.map(([pane], at) => ({ id: `p${at}`, cwd: '/', handle: undefined, inShell: undefined, ...pane }))
const after = PANES.map(([, content], at) => ({ content, id: `p${at}`, handle: before[at]!.handle }))

function upgraded(fill: (old: Store) => void) {
  const folder = mkdtempSync(join(tmpdir(), 'callsign-test-'))
  const old = new Store(join(folder, 'callsign.db'), MIGRATIONS.slice(0, 3))
  old.transact(() => {
    for (const handle of ['c-own', 'c-typed']) {
      const columns =
        'handle, session_id, provider, name, name_folded, name_source, name_revision, renamed_at, updated_at'
      old.run(
        `INSERT INTO conversations (${columns}) VALUES (?, ?, 'codex', 'A', 'a', 'user', 1, 0, 0)`,
        handle,
        handle,
      )
    }
    fill(old)
  })
  old.close()
  const records = recordsIn(new Store(join(folder, 'callsign.db')))
  onTestFinished(() => {
    records.store.close()
    rmSync(folder, { recursive: true })
  })
  const contents = () => records.panes.all().map(({ id, content, handle }) => ({ id, content, handle }))
  return { records, contents }
}

test('an upgrade keeps what each kind of open pane holds', () => {
  const { contents } = upgraded((old) => {
    for (const { id, kind, inShell, args, env, handle = null } of before) {
      const sql = "INSERT INTO panes (id, kind, cwd, args, env, handle) VALUES (?, ?, '/', ?, ?, ?)"
      old.run(sql, id, inShell ? 'shell' : kind, JSON.stringify(args), JSON.stringify(env), handle)
    }
  })
  expect(contents()).toEqual(after)
})

test('a tab that was closed before an upgrade reopens with each kind of pane', () => {
  const layout = before
    .map(({ id }): unknown => id)
    .reduce((first, second, at) => ({ id: `s${at}`, direction: 'right', ratio: 0.5, first, second }))
  const closed = { tab: { id: 't', layout, focusedPaneId: 'p0' }, position: 0, panes: before }
  const { records, contents } = upgraded((old) =>
    old.run('INSERT INTO closed_tabs (tab) VALUES (?)', JSON.stringify(closed)),
  )
  records.store.transact(() => reopenLast(records))
  expect(contents()).toEqual(after)
})
