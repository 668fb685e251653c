import { appendFileSync, chmodSync, copyFileSync, mkdirSync, renameSync, rmSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { ROOT, type Sandbox } from './sandbox.ts'

export type Target = 'linux' | 'mac' | 'win'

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

/** In Electron's place. On Linux its binary is Node, which does all that Electron does under ELECTRON_RUN_AS_NODE and no more. */
const STAND_INS: Record<Target, (folder: string) => void> = {
  linux(folder) {
    mkdirSync(join(folder, 'resources'))
    copyFileSync(process.execPath, join(folder, 'electron'))
    chmodSync(join(folder, 'electron'), 0o755)
    appendFileSync(join(folder, 'electron'), FUSE_WIRE)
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

/** Runs `npm run dist -- --dir` into the sandbox, and moves the app to a folder with an awkward name. */
export async function packageInto(box: Sandbox, target: Target, arch: string = process.arch, ...more: string[]) {
  const [electron, output] = [box.folder(`electron-${target}-${arch}`), box.folder('dist')]
  STAND_INS[target](electron)
  const config = [`-c.electronDist=${electron}`, `-c.directories.output=${output}`, ...LEFT_OUT[target], ...more]
  const run = await box.exec(
    process.execPath,
    [join(ROOT, 'scripts/dist.ts'), '--dir', `--${target}`, `--${arch}`, ...config],
    {
      PATH: process.env['PATH'] ?? '',
      npm_config_update_notifier: 'false',
      NO_UPDATE_NOTIFIER: '1',
    },
  )
  if (run.code !== 0) throw new Error(run.stdout + run.stderr)
  const name = `${target}${arch === 'x64' ? '' : `-${arch}`}${target === 'mac' ? '' : '-unpacked'}`
  const moved = join(box.root, "Bob's äpps")
  renameSync(join(output, name), moved)
  return moved
}

/** From here on the sandbox's command is the packaged app's, and it has no `node`. */
export async function usePackagedApp(box: Sandbox) {
  const app = await packageInto(box, 'linux')
  box.command = [join(app, 'callsign-desktop'), join(app, 'resources/app/out/node/cli.js')]
  rmSync(join(box.bin, 'node'))
  // It stands before any that the system has.
  box.script('node', `echo "$@" >> '${box.root}/node-was-run'; exit 127`)
  return app
}
