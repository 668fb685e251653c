import type * as Real from 'electron'
import { EventEmitter } from 'node:events'
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import type { FromMain, MainCalls, MenuEntry } from './wire.ts'

/*
 * The parts of Electron's main-process module that Callsign uses, checked against electron.d.ts. Each refuses what
 * Electron refuses. The windows are Chromium pages, driven by chromium-side.ts.
 */

const tell = (message: FromMain) => void process.send?.(message)
const ready = Promise.withResolvers<void>()
const windows = new Map<number, BrowserWindow>()
const privilegedSchemes = new Set<string>()
const schemeHandlers = new Map<string, Parameters<Real.Protocol['handle']>[1]>()
let isReady = false
let lastWindowId = 0
let menuItems: Real.MenuItemConstructorOptions[] = [{ role: 'reload' }]
let checkPermission: Parameters<Real.Session['setPermissionCheckHandler']>[0] = null
let requestPermission: Parameters<Real.Session['setPermissionRequestHandler']>[0] = null

function requireReady(what: string) {
  if (!isReady) throw new Error(`${what} can be used only once the app is ready`)
}

/** Returns whether no listener prevented it. */
function emitPreventable(emitter: EventEmitter, name: string, details = {}) {
  let allowed = true
  emitter.emit(name, { ...details, preventDefault: () => (allowed = false) })
  return allowed
}

export function becomeReady() {
  isReady = true
  ready.resolve()
}

class App
  extends EventEmitter
  implements Pick<Real.App, 'whenReady' | 'setPath' | 'requestSingleInstanceLock' | 'quit' | 'exit'>
{
  #userData = join(process.env['HOME'] ?? '', '.config', 'app')

  whenReady = () => ready.promise
  exit = (code?: number) => process.exit(code)

  setPath(name: string, path: string) {
    if (!existsSync(path)) throw new Error(`Failed to set path: ${path} does not exist`)
    if (name === 'userData') this.#userData = path
  }

  requestSingleInstanceLock() {
    const lock = join(this.#userData, 'SingletonLock')
    mkdirSync(this.#userData, { recursive: true })
    try {
      process.kill(Number(readFileSync(lock, 'utf8')), 'SIGUSR2')
      return false
    } catch {
      writeFileSync(lock, String(process.pid))
      process.on('SIGUSR2', () => this.emit('second-instance')).on('exit', () => rmSync(lock, { force: true }))
      return true
    }
  }

  quit() {
    if (emitPreventable(this, 'before-quit')) setImmediate(() => this.exit(0))
  }
}

class WebContents
  extends EventEmitter
  implements Pick<Real.WebContents, 'send' | 'isDestroyed' | 'setWindowOpenHandler'>
{
  readonly id = ++lastWindowId
  readonly mainFrame = { url: '' }
  openHandler: Parameters<Real.WebContents['setWindowOpenHandler']>[0] = () => ({ action: 'allow' })

  isDestroyed = () => !windows.has(this.id)

  send(channel: string, ...args: unknown[]) {
    if (this.isDestroyed()) throw new TypeError('Object has been destroyed')
    tell({ type: 'ipc', window: this.id, channel, args })
  }

  setWindowOpenHandler(handler: WebContents['openHandler']) {
    this.openHandler = handler
  }
}

export class BrowserWindow implements Pick<Real.BrowserWindow, 'loadURL' | 'isMinimized' | 'focus'> {
  static getAllWindows = () => [...windows.values()]
  static getFocusedWindow = () => [...windows.values()].at(-1) ?? null

  readonly webContents = new WebContents()
  readonly #preferences: Real.WebPreferences

  constructor(options: Real.BrowserWindowConstructorOptions) {
    requireReady('BrowserWindow')
    this.#preferences = options.webPreferences ?? {}
    windows.set(this.webContents.id, this)
  }

  isMinimized = () => false

  focus() {
    windows.delete(this.webContents.id)
    windows.set(this.webContents.id, this)
  }

  async loadURL(url: string) {
    const scheme = new URL(url).protocol.slice(0, -1)
    if (!privilegedSchemes.has(scheme) || !schemeHandlers.has(scheme)) throw new Error(`ERR_FAILED loading ${url}`)
    tell({ type: 'load', window: this.webContents.id, url, preferences: this.#preferences })
  }
}

export const app = new App()
export const ipcMain: Pick<Real.IpcMain, 'on'> & EventEmitter = new EventEmitter() as Real.IpcMain
export const nativeTheme = { shouldUseDarkColors: false } satisfies Partial<Real.NativeTheme>
export const dialog = { showErrorBox: (title, content) => console.error(title, content) } satisfies Partial<Real.Dialog>
export const shell = { openExternal: async (url) => tell({ type: 'external', url }) } satisfies Partial<Real.Shell>

export const protocol = {
  registerSchemesAsPrivileged(schemes) {
    if (isReady) throw new Error('registerSchemesAsPrivileged should be called before app is ready')
    for (const { scheme, privileges } of schemes)
      if (privileges?.standard && privileges.secure) privilegedSchemes.add(scheme)
  },
  handle(scheme, handler) {
    requireReady('protocol.handle')
    schemeHandlers.set(scheme, handler)
  },
} satisfies Partial<Real.Protocol>

export const session = {
  get defaultSession() {
    requireReady('session')
    return {
      setPermissionCheckHandler: (handler) => void (checkPermission = handler),
      setPermissionRequestHandler: (handler) => void (requestPermission = handler),
    } satisfies Partial<Real.Session>
  },
}

export const Menu = {
  buildFromTemplate: (template: Real.MenuItemConstructorOptions[]) => ({ template }),
  setApplicationMenu({ template }: { template: Real.MenuItemConstructorOptions[] }) {
    menuItems = template.flatMap((item) => [item, ...(Array.isArray(item.submenu) ? item.submenu : [])])
  },
} satisfies Partial<Record<keyof typeof Real.Menu, unknown>>

const contentsOf = (id: number) => windows.get(id)?.webContents

const calls: MainCalls = {
  async fetch(url) {
    const response = await schemeHandlers.get(new URL(url).protocol.slice(0, -1))!(new Request(url))
    return { status: response.status, headers: Object.fromEntries(response.headers), body: await response.bytes() }
  },
  ipc(id, frame, channel, args) {
    const sender = contentsOf(id)
    if (!sender) return
    const senderFrame =
      frame && (frame.isMain ? Object.assign(sender.mainFrame, { url: frame.url }) : { url: frame.url })
    ipcMain.emit(channel, { sender, senderFrame }, ...args)
  },
  mayNavigate: (id, url) => emitPreventable(contentsOf(id)!, 'will-navigate', { url }),
  mayOpenWindow: (id, url) => contentsOf(id)!.openHandler({ url } as Real.HandlerDetails).action === 'allow',
  async isPermitted(id, permission, requestingUrl) {
    const [contents, name] = [contentsOf(id) as unknown as Real.WebContents, permission as 'media']
    const details = { requestingUrl, isMainFrame: true }
    const requested = new Promise<boolean>((answer) =>
      requestPermission ? requestPermission(contents, name, answer, details) : answer(true),
    )
    return [checkPermission?.(contents, name, requestingUrl, details) ?? true, await requested]
  },
  closeWindow(id) {
    const contents = contentsOf(id)
    windows.delete(id)
    contents?.emit('destroyed')
    if (windows.size === 0 && !app.emit('window-all-closed')) app.quit()
  },
  menu: () =>
    menuItems.map(({ label, role, accelerator, registerAccelerator }): MenuEntry => ({
      label,
      role,
      accelerator,
      registerAccelerator,
    })),
  clickMenu: (label) => Reflect.apply(menuItems.find((item) => item.label === label)!.click!, undefined, []),
}

process.on('message', ({ id, name, args }: { id: number; name: keyof MainCalls; args: unknown[] }) => {
  void Promise.resolve(Reflect.apply(calls[name], calls, args)).then((value) => tell({ type: 'answer', id, value }))
})
// Electron on Linux and macOS quits on this signal.
process.on('SIGTERM', () => app.quit())
