import { cpSync, mkdirSync, renameSync, rmSync, symlinkSync, writeFileSync } from 'node:fs'
import { basename, dirname, join } from 'node:path'
import { electronBinaryIn } from '../../src-cli/electron-binary.ts'
import { shimsFor } from '../../src-main/system/platform/shims.ts'
import { ROOT, type Sandbox } from './sandbox.ts'

export type Target = 'linux' | 'mac' | 'win'

const linuxElectron = process.platform === 'linux' ? electronBinaryIn(ROOT) : undefined
/** Without this the Linux app is packaged around a stand-in, as the others are, and cannot run. */
export const canRunPackagedApp = linuxElectron !== undefined

const NOT_IN_A_CLONE = ['node_modules', 'out', 'dist', 'test-results', '.git', '.env']

const FUSE_SENTINEL = 'dL7pKGdnNz796PbbjQWNKmHXBZaB9tsX'
const FUSE_COUNT = 9
/** As in Electron's binary: the sentinel, a version, a count, and a character for each fuse. */
const FUSE_WIRE = `${FUSE_SENTINEL}\x01${String.fromCharCode(FUSE_COUNT)}101100011`

export function fusesIn(binary: Buffer) {
  const start = binary.lastIndexOf(FUSE_SENTINEL) + FUSE_SENTINEL.length + 2
  return [...binary.subarray(start, start + FUSE_COUNT)].map((state) => state === '1'.charCodeAt(0))
}

function put(path: string, content: string) {
  mkdirSync(dirname(path), { recursive: true })
  writeFileSync(path, content, { mode: 0o755 })
}

function macBundle(folder: string, name: string) {
  const keys = `<key>CFBundleExecutable</key><string>${name}</string>`
  put(join(folder, `${name}.app/Contents/Info.plist`), `<?xml version="1.0"?><plist><dict>${keys}</dict></plist>`)
  put(join(folder, `${name}.app/Contents/MacOS`, name), '')
  return join(folder, `${name}.app/Contents`)
}

/** In the place of an Electron that this machine lacks: the files that the builder edits, and nothing that runs. */
const STAND_INS: Record<Target, (folder: string) => void> = {
  linux(folder) {
    mkdirSync(join(folder, 'resources'))
    put(join(folder, 'electron'), FUSE_WIRE)
  },
  mac(folder) {
    const contents = macBundle(folder, 'Electron')
    mkdirSync(join(contents, 'Resources'))
    macBundle(join(contents, 'Frameworks'), 'Electron Helper')
    put(join(contents, 'Frameworks/Electron Framework.framework/Electron Framework'), FUSE_WIRE)
  },
  win(folder) {
    mkdirSync(join(folder, 'resources'))
    put(join(folder, 'electron.exe'), FUSE_WIRE)
  },
}

/** These need the real binary, or Apple's tools. */
const LEFT_OUT: Record<Target, string[]> = {
  linux: [],
  mac: ['-c.electronFuses.resetAdHocDarwinSignature=false'],
  win: ['-c.disableAsarIntegrity=true', '-c.win.signAndEditExecutable=false'],
}

function runtimeFor(box: Sandbox, target: Target, arches: string[]) {
  if (linuxElectron && target === 'linux' && arches.join() === process.arch) return dirname(linuxElectron)
  const folder = box.folder('electron')
  STAND_INS[target](folder)
  return folder
}

export function freshClone(box: Sandbox) {
  const clone = box.folder('clone')
  cpSync(ROOT, clone, { recursive: true, filter: (path) => path === ROOT || !NOT_IN_A_CLONE.includes(basename(path)) })
  return clone
}

/** Runs `npm run dist` in a built copy of the checkout, which has a developer's secret in it, and returns its `dist`. */
export async function runDist(box: Sandbox, target: Target, arches: string[], args: string[], env = {}) {
  const clone = freshClone(box)
  cpSync(join(ROOT, 'out'), join(clone, 'out'), { recursive: true })
  symlinkSync(join(ROOT, 'node_modules'), join(clone, 'node_modules'))
  box.write('clone/.env', 'API_KEY=secret\n')
  const config = [`-c.electronDist=${runtimeFor(box, target, arches)}`, ...LEFT_OUT[target]]
  const run = await box.exec(process.execPath, [join(clone, 'scripts/dist.ts'), ...args, ...config], {
    PATH: process.env['PATH'] ?? '',
    npm_config_update_notifier: 'false',
    NO_UPDATE_NOTIFIER: '1',
    ...env,
  })
  if (run.code !== 0) throw new Error(run.stdout + run.stderr)
  return join(clone, 'dist')
}

/** Packages the app with no installer, and returns a folder with an awkward name for each architecture. */
export async function packageInto(box: Sandbox, target: Target, arches: string[], ...more: string[]) {
  const dist = await runDist(box, target, arches, [
    '--dir',
    `--${target}`,
    ...arches.map((arch) => `--${arch}`),
    ...more,
  ])
  return arches.map((arch) => {
    const name = `${target}${arch === 'x64' ? '' : `-${arch}`}${target === 'mac' ? '' : '-unpacked'}`
    const moved = join(box.folder(arch), "Bob's äpps")
    renameSync(join(dist, name), moved)
    return moved
  })
}

/** From here on the sandbox's command is the packaged app's, and it has no `node`. Returns the app's executable. */
export async function usePackagedApp(box: Sandbox, packaged?: string) {
  if (!canRunPackagedApp) throw new Error('The packaged app needs Linux and Electron: skip unless `canRunPackagedApp`.')
  const app = packaged ?? (await packageInto(box, 'linux', [process.arch]))[0]!
  const executable = join(app, 'callsign-desktop')
  const starter = { file: executable, args: [join(app, 'resources/app/out/node/cli.js')] }
  box.command = [box.write('command/callsign', shimsFor('linux', box.home, 'callsign', starter)[0]!.text, 0o755)]
  rmSync(join(box.bin, 'node'))
  // It stands before any that the system has.
  box.script('node', `echo "$@" >> '${box.root}/node-was-run'; exit 127`)
  return executable
}
