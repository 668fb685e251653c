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
const OLDEST_NPM = join(import.meta.dirname, 'oldest-node/node_modules/npm/bin/npm-cli.js')

const outside = process.env['PATH']!.split(delimiter).filter((entry) => !entry.includes('node_modules'))
const WITH_MACHINE_NPM = [dirname(OLDEST_NODE), ...outside].join(delimiter)

/** A PATH with npm 10, and no Python, make or compiler. */
function withOldestNpm(box: Sandbox) {
  const folder = box.folder('tools')
  for (const [name, file] of Object.entries({ node: OLDEST_NODE, npm: OLDEST_NPM, sh: '/bin/sh' }))
    symlinkSync(file, join(folder, name))
  return folder
}

/** With this machine's npm settings, for its registry, and none of what `npm run` added. */
function npm(PATH: string, cwd: string, ...args: string[]) {
  const isRunOwn = /^npm_(package_|lifecycle_|command|config_(local_prefix|prefix|global_prefix))/
  const env = Object.fromEntries(Object.entries(process.env).filter(([key]) => !isRunOwn.test(key)))
  return promisify(execFile)('npm', args, { cwd, env: { ...env, PATH } })
}

async function installAndUse(box: Sandbox, PATH: string, source: string) {
  const prefix = box.folder('global')
  await npm(PATH, box.root, 'install', '--global', '--prefix', prefix, source)
  rmSync(join(box.root, 'clone'), { recursive: true })
  rmSync(join(box.bin, 'node'))
  symlinkSync(OLDEST_NODE, join(box.bin, 'node'))
  box.command = [join(prefix, 'bin/callsign')]
  expect((await box.exec('node', ['--version'])).stdout).toMatch(/^v20\.19\./)
  await doMainJob(box)
  return join(prefix, 'lib/node_modules/callsign')
}

test('with the oldest Node, npm 10 and no compiler, a checkout starts, and its package does the main job', async ({
  stopped: box,
}) => {
  const [PATH, clone] = [withOldestNpm(box), freshClone(box)]
  expect((await npm(PATH, clone, '--version')).stdout).toMatch(/^10\./)
  // As `npm install` leaves it.
  const lock = readFileSync(join(clone, 'package-lock.json'), 'utf8')
  box.write('clone/package-lock.json', lock.replace(/,\s*"gypfile": false/, ''))

  // `npm start` in its two halves, of which only the first has the machine's settings.
  await npm(PATH, clone, 'run', 'prestart')
  const started = await box.exec(
    join(PATH, 'npm'),
    ['start', '--prefix', clone, '--ignore-scripts', '--', '--browser'],
    {
      PATH,
      npm_config_update_notifier: 'false',
    },
  )
  expect(started).toMatchObject({ code: 0, stdout: expect.stringContaining((await box.json(['status'])).url) })
  await box.json(['stop'])
  expect(readFileSync(join(clone, 'package-lock.json'), 'utf8')).toBe(lock)

  await npm(PATH, clone, 'pack', '--pack-destination', box.root)
  const installed = await installAndUse(box, PATH, globSync(join(box.root, 'callsign-*.tgz'))[0]!)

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
  await installAndUse(box, WITH_MACHINE_NPM, `git+${pathToFileURL(clone).href}`)
})
