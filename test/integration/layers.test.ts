import { join } from 'node:path'
import { expect } from 'vitest'
import { importRules } from '../../scripts/layers.ts'
import { ROOT } from '../support/sandbox.ts'
import { test } from './fixtures.ts'

/** A folder, and a line in one of its files. Every folder that is named has an `a.ts`. */
const REFUSED = [
  ['src-shared', "import 'node:fs'"],
  ['src-shared', "import './node/a.ts'"],
  ['src-host', "import '../src-client/a.ts'"],
  ['src-client', "import '../src-host/a.ts'"],
  ['src-host/screens', "import '../../src-main/system/a.ts'"],
  ['src-host/screens', "import '../ptys/a.ts'"],
  ['src-main/system', "import type { A } from '../panes/a.ts'"],
  ['src-main/system', "export * from '../panes/a.ts'"],
  ['src-main/system', "await import('../panes/a.ts')"],
  ['src-main/agents/claude', "import '../codex/a.ts'"],
  ['src-main/core', "import 'electron'"],
  ['src-main/core', "import '../electron/a.ts'"],
  ['src-main/core', "import '../../test/a.ts'"],
  ['src-main/electron', "import '../panes/a.ts'"],
  ['src-cli', "import '../src-main/core/a.ts'"],
  ['src-preload', "import '../src-main/system/a.ts'"],
  ['src-renderer', "import 'fs'"],
  ['src-renderer', "import 'electron'"],
  ['src-renderer', "import '../src-shared/node/a.ts'"],
]

const ALLOWED = [
  ['src-shared/node', "import 'node:fs'"],
  ['src-host/ptys', "import '../screens/a.ts'"],
  ['src-main/panes', "import '../system/a.ts'"],
  ['src-main/agents/codex', "import '../../../src-shared/a.ts'"],
  ['src-main/electron', "import 'electron'"],
]

test('the linter refuses an import against the layers, and a circle of types, and nothing else', async ({
  stopped: box,
}) => {
  const cases = [...REFUSED, ...ALLOWED].map(([folder, line], index) => {
    box.write(`home/shop/${folder}/a.ts`, 'export type A = 1')
    box.write(`home/shop/${folder}/${index}.ts`, line!)
    return `${folder}/${index}.ts`
  })
  box.write('home/shop/src-cli/hen.ts', "import type { Egg } from './egg.ts'\nexport type Hen = Egg[]")
  box.write('home/shop/src-cli/egg.ts', "import type { Hen } from './hen.ts'\nexport type Egg = Hen[]")
  box.write('home/shop/.oxlintrc.json', { categories: { correctness: 'off' }, ...importRules(box.project) })

  const { stdout } = await box.exec(process.execPath, [join(ROOT, 'node_modules/oxlint/bin/oxlint'), '--format=json'])
  const refused = JSON.parse(stdout).diagnostics.map(({ filename }) => filename)
  expect(refused.sort()).toEqual([...cases.slice(0, REFUSED.length), 'src-cli/egg.ts', 'src-cli/hen.ts'].sort())
})

test('a folder that is in no layer stops the linter', ({ stopped: box }) => {
  box.write('home/shop/src-main/misc/a.ts', '')
  expect(() => importRules(box.project)).toThrow('src-main/misc is in no layer')
})
