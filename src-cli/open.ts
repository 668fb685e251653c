import { readFileSync } from 'node:fs'
import { setTimeout as sleep } from 'node:timers/promises'
import { BUNDLES } from '../src-main/system/bundles.ts'
import { homePaths } from '../src-main/system/home.ts'
import { INSTALLATION } from '../src-main/system/installation.ts'
import { withoutAppImage, type Starter } from '../src-main/system/platform/installation.ts'
import { messageOf } from '../src-shared/errors.ts'
import type { Status } from '../src-shared/model.ts'
import { callIfRunning } from './call.ts'
import { electronBinaryIn } from './electron-binary.ts'
import { sandboxRemedy } from './sandbox-remedy.ts'
import { serve, spawnLogged } from './serve.ts'

/** Electron that cannot run here, for want of a library or a sandbox, has exited by then. */
const ELECTRON_SETTLES_MS = 1500
/** How long an app that is already open gets to start its core. */
const HANDOVER_MS = 8000
const CHECK_MS = 100

export interface Opened {
  status: Status
  where: 'desktop' | 'browser'
}

function desktopApp(): Starter | undefined {
  if (INSTALLATION.kind === 'appimage') return { file: INSTALLATION.file, args: [] }
  if (INSTALLATION.kind === 'app') return { file: process.execPath, args: [] }
  const file = electronBinaryIn(BUNDLES.packageRoot)
  return file === undefined ? undefined : { file, args: [BUNDLES.packageRoot] }
}

function hasDisplay(): boolean {
  if (process.platform === 'darwin' || process.platform === 'win32') return !process.env['SSH_CONNECTION']
  return Boolean(process.env['DISPLAY'] || process.env['WAYLAND_DISPLAY'])
}

/** Undefined when Electron could not start. A second instance hands over to the first and exits with 0. */
async function openDesktop(home: string, { file, args }: Starter): Promise<Status | undefined> {
  const env = { ...withoutAppImage(process.env), CALLSIGN_HOME: home, ELECTRON_RUN_AS_NODE: undefined }
  const child = spawnLogged(home, file, args, env)
  let exitCode: number | undefined
  child.once('error', () => (exitCode = 1)).once('exit', (code) => (exitCode = code ?? 1))
  child.unref()
  const handedOverBy = performance.now() + HANDOVER_MS
  for (await sleep(ELECTRON_SETTLES_MS); ; await sleep(CHECK_MS)) {
    if (exitCode) return undefined
    const status = await callIfRunning('status', {})
    if (status || (exitCode === 0 && performance.now() > handedOverBy)) return status
  }
}

async function openInBrowser(url: string): Promise<void> {
  const { default: open } = await import('open')
  // A browser that starts from here inherits these, and so would every program that it starts.
  for (const [key, value] of Object.entries({ ...withoutAppImage(process.env), ELECTRON_RUN_AS_NODE: undefined })) {
    if (value === undefined) delete process.env[key]
    else process.env[key] = value
  }
  const opener = await open(url)
  opener.once('error', () => undefined)
}

function readLog(path: string): string {
  try {
    return readFileSync(path, 'utf8')
  } catch {
    return ''
  }
}

export async function openApp(home: string, browser: boolean): Promise<Opened> {
  if (!browser && hasDisplay()) {
    const app = desktopApp()
    const log = homePaths(home).stderr
    const earlier = readLog(log)
    const status = app && (await openDesktop(home, app))
    if (status) return { status, where: 'desktop' }
    const cause = app ? `could not start (see ${log})` : 'is not a part of this installation'
    console.error(`The desktop app ${cause}, so Callsign opens in a browser.`)
    // The log also holds earlier starts, unless this one rotated it.
    const remedy = sandboxRemedy(readLog(log).replace(earlier, ''))
    if (remedy) console.error(remedy)
  }
  const status = await serve(home, { detach: true })
  if (hasDisplay()) {
    await openInBrowser(status.url).catch((error: unknown) => console.error(`No browser opened: ${messageOf(error)}`))
  }
  return { status, where: 'browser' }
}
