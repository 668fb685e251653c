import { chmodSync, cpSync, existsSync, readFileSync, renameSync, symlinkSync } from 'node:fs'
import { delimiter, dirname, join } from 'node:path'
import { expect } from 'vitest'
import which from 'which'
import { findElectron } from '../../scripts/electron.ts'
import { CLI, ROOT, type Sandbox } from '../support/sandbox.ts'
import { test } from './fixtures.ts'

/** A built checkout whose Electron installer is this script, so that nothing is ever downloaded. */
function checkoutWithInstaller(box: Sandbox, installer: string) {
  const checkout = box.folder('checkout')
  for (const path of ['bin', 'out', 'scripts', 'src-cli', 'package.json'])
    cpSync(join(ROOT, path), join(checkout, path), { recursive: true })
  box.write('checkout/node_modules/electron/install.js', `require('node:fs').writeFileSync('fetched', '');${installer}`)
  for (const name of ['better-sqlite3', 'node-pty'])
    symlinkSync(join(ROOT, 'node_modules', name), join(checkout, 'node_modules', name))
  return (args: string[], env = {}) => box.exec(process.execPath, [join(checkout, 'scripts', 'start.ts'), ...args], env)
}

const linuxOnly = test.skipIf(process.platform !== 'linux')

linuxOnly(
  'npm start says in one line that Electron could not be fetched, and prints the address (needs Linux)',
  async ({ stopped: box }) => {
    const { code, stdout, stderr } = await checkoutWithInstaller(box, 'throw new Error("offline")')([])
    expect(code).toBe(0)
    expect(stderr).toMatch(/^Electron could not be downloaded.*browser\.\n$/)
    expect(stdout).toContain((await box.json(['status'])).url)
  },
)

linuxOnly(
  'npm start -- --browser fetches nothing, and opens a browser where there is a display (needs Linux)',
  async ({ stopped: box }) => {
    const opened = join(box.root, 'opened')
    box.script('xdg-open', `echo "$1" > ${opened}`)
    const { stderr } = await checkoutWithInstaller(box, '')(['--browser'], { WAYLAND_DISPLAY: 'none' })
    expect(stderr).toBe('')
    expect(existsSync(join(box.project, 'fetched'))).toBe(false)
    await expect.poll(() => readFileSync(opened, 'utf8').trim()).toBe((await box.json(['status'])).url)
  },
)

linuxOnly(
  'npm start runs the Electron that it fetched, and falls back if that cannot start (needs Linux)',
  async ({ stopped: box }) => {
    box.script('xdg-open', '')
    const start = checkoutWithInstaller(box, '')
    box.write('checkout/node_modules/electron/path.txt', 'electron')
    box.write('checkout/node_modules/electron/dist/electron', '#!/bin/sh\necho "asked to run $1"; exit 1', 0o755)
    const { stdout, stderr } = await start([], { WAYLAND_DISPLAY: 'none' })
    expect(box.log()).toBe(`asked to run ${join(box.root, 'checkout')}\n`)
    expect(stderr).toContain('The desktop app could not start')
    expect(stdout).toContain((await box.json(['status'])).url)
  },
)

const electron = process.platform === 'linux' ? findElectron() : undefined

test.skipIf(!electron)(
  "npm start says how to mend Electron's sandbox helper, only while that is the cause (needs Linux and Electron)",
  async ({ stopped: box }) => {
    box.script('xdg-open', '')
    const start = checkoutWithInstaller(box, '')
    const [dist, spaced] = [box.folder('électron(1)'), join(box.root, 'my electron')]
    cpSync(dirname(electron!), dist, { recursive: true })
    for (const path of [box.root, join(dist, 'chrome-sandbox')]) chmodSync(path, 0o755)
    box.write('checkout/node_modules/electron/path.txt', 'electron')
    async function startWith(command: string) {
      box.write('checkout/node_modules/electron/dist/electron', `#!/bin/sh\nexec ${command}`, 0o755)
      const { stdout, stderr } = await start([], { WAYLAND_DISPLAY: 'none' })
      expect(stdout).toContain((await box.json(['status'])).url)
      await box.stop()
      return stderr
    }
    // The flag takes away what Ubuntu 24.04 does. Root would be refused before the helper is looked at.
    const asUser = process.getuid!() === 0 ? 'setpriv --reuid=65534 --regid=65534 --clear-groups' : ''
    const restricted = (folder: string) => `${asUser} '${folder}/electron' --disable-namespace-sandbox "$@"`

    const helper = `'${dist}/chrome-sandbox'`
    expect(await startWith(restricted(dist))).toContain(`sudo chown root ${helper} && sudo chmod 4755 ${helper}\n`)
    renameSync(dist, spaced)
    expect(await startWith(restricted(spaced))).toMatch(/a path with no space.*\n$/)
    expect(await startWith('false')).toMatch(/^The desktop app could not start.*\n$/)
  },
)

const withoutOurs = (process.env['PATH'] ?? '').split(delimiter).filter((entry) => !entry.includes('node_modules'))
const systemNode = which.sync('node', { path: withoutOurs.join(delimiter), nothrow: true })

test.skipIf(!systemNode)(
  "the command works on the machine's own Node, whatever its version (needs one)",
  async ({ stopped: box }) => {
    const run = (...args: string[]) => box.exec(systemNode!, [CLI, ...args])
    await run('serve', '--detach')
    await run('spawn', 'shell', '--name', '日本語')
    expect(await run('list')).toMatchObject({
      code: 0,
      stdout: expect.stringMatching(/日本語 +shell +running/),
      stderr: '',
    })
  },
)
