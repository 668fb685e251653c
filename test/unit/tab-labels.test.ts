import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { recordsIn } from '../../src-main/panes/records.ts'
import { MIGRATIONS } from '../../src-main/store/migrations.ts'
import { Store } from '../../src-main/store/store.ts'

const label = (text: string) => JSON.stringify({ text, source: 'user', revision: 1 })

test("an upgrade gives a lone shell its tab's label, and loses none where both have one", () => {
  const folder = mkdtempSync(join(tmpdir(), 'callsign-test-'))
  onTestFinished(() => rmSync(folder, { recursive: true }))
  const path = join(folder, 'callsign.db')
  const old = new Store(path, MIGRATIONS.slice(0, 3))
  old.transact(() =>
    [null, label('Own')].forEach((own, at) => {
      old.run(
        "INSERT INTO panes (id, kind, cwd, args, env, label) VALUES (?, 'shell', '/', '[]', '{}', ?)",
        `p${at}`,
        own,
      )
      const sql = 'INSERT INTO tabs (id, position, layout, focused_pane_id, label) VALUES (?, ?, ?, ?, ?)'
      old.run(sql, `t${at}`, at, `"p${at}"`, `p${at}`, label(`Tab ${at}`))
    }),
  )
  old.close()

  const { store, panes, tabs } = recordsIn(new Store(path))
  expect([panes.all(), tabs.all()].map((all) => all.map((one) => one.label?.text))).toEqual([
    ['Tab 0', 'Own'],
    [undefined, 'Tab 1'],
  ])
  store.close()
})
