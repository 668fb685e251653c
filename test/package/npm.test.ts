import { execFile } from 'node:child_process'
import { globSync, readFileSync, rmSync, symlinkSync } from 'node:fs'
import { delimiter, dirname, join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { promisify } from 'node:util'
import { expect } from 'vitest'
import { test } from '../integration/fixtures.ts'
import { freshClone } from '../support/packaged.ts'
import type { Sandbox } from '../support/sandbox.ts'
import { doMainJob } from './main-job.ts'

const OLDEST_NODE = join(import.meta.dirname, 'oldest-node/node_modules/node/bin/node')

/** With this machine's npm settings, for its registry, and none of what `npm run` added. */
function run(cwd: string, file: string, ...args: string[]) {
  const isRunOwn = /^npm_(package_|lifecycle_|command|config_(local_prefix|prefix|global_prefix))/
  const env = Object.fromEntries(Object.entries(process.env).filter(([key]) => !isRunOwn.test(key)))
  const outside = env['PATH']!.split(delimiter).filter((entry) => !entry.includes('node_modules'))
  return promisify(execFile)(file, args, {
    cwd,
    env: { ...env, PATH: [dirname(OLDEST_NODE), ...outside].join(delimiter) },
  })
}

async function installAndUse(box: Sandbox, source: string) {
  const prefix = box.folder('global')
  await run(box.root, 'npm', 'install', '--global', '--prefix', prefix, source)
  rmSync(join(box.root, 'clone'), { recursive: true })
  rmSync(join(box.bin, 'node'))
  symlinkSync(OLDEST_NODE, join(box.bin, 'node'))
  box.command = [join(prefix, 'bin/callsign')]
  expect((await box.exec('node', ['--version'])).stdout).toMatch(/^v20\.19\./)
  await doMainJob(box)
  return join(prefix, 'lib/node_modules/callsign')
}

test('installed from `npm pack` on the oldest Node, it does its main job', async ({ stopped: box }) => {
  await run(freshClone(box), 'npm', 'pack', '--pack-destination', box.root)
  const installed = await installAndUse(box, globSync(join(box.root, 'callsign-*.tgz'))[0]!)

  expect(globSync('*', { cwd: installed }).sort().join(' ')).toBe(
    'LICENSE README.md bin node_modules out package.json resources',
  )
  expect(readFileSync(join(installed, 'out/NOTICES.md'), 'utf8')).toMatch(/## @xterm\/xterm[^]*## commander/)
  const bundles = globSync(join(installed, 'out/**/*.{js,cjs,css,html}'))
  expect(bundles.filter((file) => readFileSync(file, 'utf8').includes(box.root))).toEqual([])

  await box.json(['stop'])
  rmSync(join(installed, 'node_modules/node/bin'), { recursive: true })
  expect(await box.refusal(['serve', '--detach'])).toMatchObject({
    code: 'MISSING_PROGRAM',
    message: expect.stringContaining('needs Node 24'),
  })
})

test('installed from a git URL on the oldest Node, it does its main job', async ({ stopped: box }) => {
  const clone = freshClone(box)
  for (const args of [
    ['init'],
    ['add', '.'],
    ['-c', 'user.name=Test', '-c', 'user.email=test@example.com', 'commit', '-m', 'All'],
  ])
    await box.exec('git', ['-C', clone, ...args])
  await installAndUse(box, `git+${pathToFileURL(clone).href}`)
})
