import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { BUNDLES } from '../src-main/bundles.ts'
import { homePaths } from '../src-main/home.ts'
import { messageOf } from '../src-shared/errors.ts'
import type { Status } from '../src-shared/model.ts'
import { serve, spawnLogged, statusIfRunning } from './serve.ts'

/** Electron that cannot run here, for want of a library or a sandbox, has exited by then. */
const ELECTRON_SETTLES_MS = 1500
/** How long an app that is already open gets to start its core. */
const HANDOVER_MS = 8000
const CHECK_MS = 100

export interface Opened {
  status: Status
  where: 'desktop' | 'browser'
}

/** Found by hand, because importing `electron` under Node starts a download. */
function electronBinary(): string | undefined {
  const folder = join(BUNDLES.packageRoot, 'node_modules', 'electron')
  const pointer = join(folder, 'path.txt')
  const binary = existsSync(pointer) ? join(folder, 'dist', readFileSync(pointer, 'utf8').trim()) : ''
  return existsSync(binary) ? binary : undefined
}

function hasDisplay(): boolean {
  if (process.platform === 'darwin' || process.platform === 'win32') return !process.env['SSH_CONNECTION']
  return Boolean(process.env['DISPLAY'] || process.env['WAYLAND_DISPLAY'])
}

/** Undefined when Electron could not start. A second instance hands over to the first and exits with 0. */
async function openDesktop(home: string, binary: string): Promise<Status | undefined> {
  const env = { ...process.env, CALLSIGN_HOME: home, ELECTRON_RUN_AS_NODE: undefined }
  const child = spawnLogged(home, binary, [BUNDLES.packageRoot], env)
  let exitCode: number | undefined
  child.once('error', () => (exitCode = 1)).once('exit', (code) => (exitCode = code ?? 1))
  child.unref()
  const handedOverBy = performance.now() + HANDOVER_MS
  for (await sleep(ELECTRON_SETTLES_MS); ; await sleep(CHECK_MS)) {
    if (exitCode) return undefined
    const status = await statusIfRunning(home)
    if (status || (exitCode === 0 && performance.now() > handedOverBy)) return status
  }
}

async function openInBrowser(url: string): Promise<void> {
  const { default: open } = await import('open')
  const opener = await open(url)
  opener.once('error', () => undefined)
}

export async function openApp(home: string, browser: boolean): Promise<Opened> {
  if (!browser && hasDisplay()) {
    const binary = electronBinary()
    const status = binary === undefined ? undefined : await openDesktop(home, binary)
    if (status) return { status, where: 'desktop' }
    const cause = binary === undefined ? 'is not installed' : `could not start (see ${homePaths(home).stderr})`
    console.error(`Electron ${cause}, so Callsign opens in a browser.`)
  }
  const status = await serve(home, { detach: true })
  if (hasDisplay()) {
    await openInBrowser(status.url).catch((error: unknown) => console.error(`No browser opened: ${messageOf(error)}`))
  }
  return { status, where: 'browser' }
}
