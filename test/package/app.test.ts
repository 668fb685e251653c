import { generateAppRunScript } from 'app-builder-lib/out/targets/appimage/appImageUtil.js'
import { existsSync, globSync, readdirSync, readFileSync, readlinkSync, rmSync, statSync, writeFileSync } from 'node:fs'
import { basename, join, relative } from 'node:path'
import { describe, expect } from 'vitest'
import { lastingStarter } from '../../src-main/system/platform/installation.ts'
import { shimsFor } from '../../src-main/system/platform/shims.ts'
import { test as base } from '../integration/fixtures.ts'
import { canRunPackagedApp, fusesIn, packageInto, usePackagedApp, type Target } from '../support/packaged.ts'
import { ROOT, Sandbox } from '../support/sandbox.ts'
import { doMainJob } from './main-job.ts'

const LAYOUTS = {
  linux: { app: 'resources/app', binary: 'callsign-desktop', system: 'linux' },
  win: { app: 'resources/app', binary: 'Callsign.exe', system: 'win32' },
  mac: {
    app: 'Callsign.app/Contents/Resources/app',
    binary: 'Callsign.app/Contents/Frameworks/Electron Framework.framework/Electron Framework',
    system: 'darwin',
  },
} as const

/** What a native module needs beside its binaries. */
const MODULE_SCRIPTS = /^node_modules\/(better-sqlite3|node-pty)\/(LICENSE|package\.json|lib\/.*\.js)$/
const PTY_BINARIES = {
  linux: ['pty.node'],
  mac: ['pty.node', 'spawn-helper'],
  win: ['conpty.node', 'conpty_console_list.node', 'conpty/conpty.dll', 'conpty/OpenConsole.exe'],
}

/** Not by a glob, which passes over names that start with a dot. */
function filesIn(folder: string) {
  return readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => !entry.isDirectory())
    .map((entry) => relative(folder, join(entry.parentPath, entry.name)))
}

function expectWhole(folder: string, target: Target, arch: string) {
  const { app, binary, system } = LAYOUTS[target]
  const pty = `node_modules/node-pty/prebuilds/${system}-${arch}`
  const allowed = [
    'LICENSE',
    'package.json',
    ...filesIn(join(ROOT, 'out')).map((file) => `out/${file}`),
    ...globSync('resources/*.png', { cwd: ROOT }),
    `node_modules/better-sqlite3/prebuilds/${system}-${arch}.node`,
    ...PTY_BINARIES[target].map((file) => `${pty}/${file}`),
  ]
  const shipped = filesIn(join(folder, app)).filter((file) => !MODULE_SCRIPTS.test(file))
  expect(shipped.sort()).toEqual(allowed.sort())
  expect(existsSync(join(folder, app, '../app-update.yml')), 'it names no repository').toBe(false)
  if (target === 'mac') {
    expect(statSync(join(folder, app, pty, 'spawn-helper')).mode & 0o777).toBe(0o755)
    expect(
      readFileSync(join(folder, app, '../icon.icns')).equals(readFileSync(join(ROOT, 'resources/icon.icns'))),
    ).toBe(true)
    expect(readFileSync(join(folder, app, '../../Info.plist'), 'utf8')).toMatch(/app\.callsign[^]*NSDocumentsFolder/)
  }

  const [runAsNode, , nodeOptions, inspect, , , , filePrivileges] = fusesIn(readFileSync(join(folder, binary)))
  expect([runAsNode, nodeOptions, inspect, filePrivileges]).toEqual([true, true, false, false])
}

const ARCHES = ['x64', 'arm64']

/** The app that this machine can run is packaged once. */
const test = base.extend<{ linuxApp: string }>({
  linuxApp: [
    // oxlint-disable-next-line no-empty-pattern
    async ({}, use) => {
      const box = new Sandbox()
      await use((await packageInto(box, 'linux', [process.arch]))[0]!)
      await box.dispose()
    },
    { scope: 'file' },
  ],
})

const IS_WHOLE = 'has every bundle, its own binaries, nothing else, and its fuses set'

test(`the app for linux ${process.arch} ${IS_WHOLE}`, ({ linuxApp }) => expectWhole(linuxApp, 'linux', process.arch))

for (const target of ['linux', 'mac', 'win'] as const) {
  const arches = ARCHES.filter((arch) => target !== 'linux' || arch !== process.arch)
  test(`the app for ${target} ${arches.join(' and ')} ${IS_WHOLE}`, async ({ stopped: box }) => {
    const folders = await packageInto(box, target, arches)
    for (const [index, arch] of arches.entries()) expectWhole(folders[index]!, target, arch)
  })
}

test('a key that the schema lacks fails the build', async ({ stopped: box }) => {
  await expect(packageInto(box, 'linux', ['x64'], '-c.linux.iconn=x')).rejects.toThrow(/does not match the API schema/)
})

describe.skipIf(!canRunPackagedApp)('the packaged Linux app (needs Linux and Electron)', () => {
  test('does the main job with no Node', async ({ stopped: box, linuxApp }) => {
    await usePackagedApp(box, linuxApp)
    await doMainJob(box)
  })

  test('runs its host from a copy in the data folder, so that panes outlive the installation', async ({
    stopped: box,
    linuxApp,
  }) => {
    const [first, second] = [join(box.root, 'first'), join(box.root, 'second')]
    await box.exec('cp', ['-al', linuxApp, first])
    await usePackagedApp(box, first)
    await box.serve()
    const { pid } = await box.spawn('shell', '--name', 'Kept', '--', 'cat')
    const { host } = await box.call('status', {})
    expect(readlinkSync(`/proc/${host!.pid}/exe`)).toContain(`${box.data}/`)
    expect(readFileSync(`/proc/${host!.pid}/maps`, 'utf8')).not.toContain(first)

    await box.killCore()
    rmSync(first, { recursive: true })
    await box.exec('cp', ['-al', linuxApp, second])
    await usePackagedApp(box, second)
    expect((await box.serve()).host).toEqual(host)
    expect(await box.show('Kept')).toMatchObject({ pid, state: 'running' })
    await box.spawn('shell', '--name', 'New', '--', 'sh', '-c', 'echo started; cat')
    await box.waitForText('New', 'started')
  })

  test('outlives the command that started it from an AppImage, and keeps its libraries from panes', async ({
    stopped: box,
    linuxApp,
  }) => {
    const app = join(box.root, basename(linuxApp))
    await box.exec('cp', ['-al', linuxApp, app])
    await usePackagedApp(box, app)
    const names = { ExecutableName: 'callsign-desktop', ProductName: 'Callsign', ProductFilename: 'Callsign' }
    const appRun = generateAppRunScript({ ...names, DesktopFileName: 'callsign.desktop', ResourceName: 'callsign' })
    writeFileSync(join(app, 'AppRun'), appRun, { mode: 0o755 })
    // As the real one does, it becomes the app, whose files are in a new place each time and go when it ends.
    const mounts = box.folder('mounts')
    const file = box.script(
      'Callsign.AppImage',
      `export APPIMAGE="$0" APPDIR="${mounts}/$$"
       cp -al "${app}" "$APPDIR"
       (while [ -e /proc/$$/exe ]; do sleep 0.05; done; rm -rf "$APPDIR") >/dev/null 2>&1 3>&- &
       exec "$APPDIR/AppRun" "$@"`,
    )
    // The launcher adds a flag where user namespaces are refused.
    box.script('unshare', 'exit 1')
    const starter = lastingStarter(
      { kind: 'appimage', file, mount: app },
      '',
      join(app, 'resources/app/out/node/cli.js'),
    )
    box.command = [box.write('home/callsign', shimsFor('linux', box.home, 'callsign', starter)[0]!.text, 0o755)]

    await doMainJob(box)
    const { pid } = await box.json(['status'])
    await expect.poll(() => readdirSync(mounts)).toEqual([String(pid)])
    await box.spawn('shell', '--name', 'Env', '--', 'sh', '-c', 'env; echo end; cat')
    await box.waitForText('Env', '^end$')
    expect(await box.screen('Env')).not.toMatch(/mounts|LD_LIBRARY_PATH|ELECTRON|APPIMAGE/)
  })
})
