import type * as Real from 'electron'
import { EventEmitter } from 'node:events'
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { badge, Dock, dialog, Menu, menus, Notification, powerMonitor, screen, systemCalls, Tray } from './system.ts'
import { machine, readiness, requireReady, tell } from './state.ts'
import type { Frame, MainCalls, MenuEntry } from './wire.ts'

export { dialog, Menu, Notification, powerMonitor, screen, Tray }

/*
 * The parts of Electron's main-process module that Callsign uses, checked against electron.d.ts. Each refuses what
 * Electron refuses. The windows are Chromium pages, driven by chromium-side.ts.
 */

const ready = Promise.withResolvers<void>()
const windows = new Map<number, BrowserWindow>()
const privilegedSchemes = new Set<string>()
const schemeHandlers = new Map<string, Parameters<Real.Protocol['handle']>[1]>()
const invokeHandlers = new Map<string, Parameters<Real.IpcMain['handle']>[1]>()
let lastWindowId = 0
let checkPermission: Parameters<Real.Session['setPermissionCheckHandler']>[0] = null
let requestPermission: Parameters<Real.Session['setPermissionRequestHandler']>[0] = null

/** Returns whether no listener prevented it. */
function emitPreventable(emitter: EventEmitter, name: string, details = {}) {
  let allowed = true
  emitter.emit(name, { ...details, preventDefault: () => (allowed = false) })
  return allowed
}

export function becomeReady() {
  // Electron sets its own handlers as it starts, over any that the app had set. One set later replaces them in turn.
  for (const signal of ['SIGTERM', 'SIGINT', 'SIGHUP']) {
    process.removeAllListeners(signal).on(signal, () => process.listenerCount(signal) === 1 && app.quit())
  }
  readiness.isReady = true
  ready.resolve()
}

class App
  extends EventEmitter
  implements Pick<Real.App, 'whenReady' | 'setBadgeCount' | 'setPath' | 'requestSingleInstanceLock' | 'quit' | 'exit'>
{
  #userData = join(process.env['HOME'] ?? '', '.config', 'app')
  readonly dock = machine.hasDock ? new Dock() : undefined

  setBadgeCount = (count = 0) => Boolean(Object.assign(badge, { count }))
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
    if (!emitPreventable(this, 'before-quit')) return
    for (const window of windows.values()) window.close()
    setImmediate(() => this.exit(0))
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

type WindowMethod =
  | 'close'
  | 'getNormalBounds'
  | 'isMaximized'
  | 'isMinimized'
  | 'loadURL'
  | 'maximize'
  | 'restore'
  | 'setFullScreen'
  | 'show'

export class BrowserWindow extends EventEmitter implements Pick<Real.BrowserWindow, WindowMethod> {
  static getFocusedWindow = () => [...windows.values()].at(-1) ?? null

  readonly #contents = new WebContents()
  readonly #preferences: Real.WebPreferences
  readonly #frame: Frame

  constructor({ x = 0, y = 0, width = 800, height = 600, webPreferences = {} }: Real.BrowserWindowConstructorOptions) {
    requireReady('BrowserWindow')
    super()
    const { id } = this.#contents
    this.#preferences = webPreferences
    this.#frame = { id, bounds: { x, y, width, height }, maximized: false, fullScreen: false, minimized: false }
    windows.set(id, this)
    app.emit('browser-window-created', {}, this)
  }

  get frame() {
    if (this.#contents.isDestroyed()) throw new TypeError('Object has been destroyed')
    return this.#frame
  }

  get webContents() {
    return this.frame && this.#contents
  }

  getNormalBounds = () => ({ ...this.frame.bounds })
  isMinimized = () => this.frame.minimized
  // As on Windows, where a window is in one of these states at a time.
  isMaximized = () => this.frame.maximized && !this.frame.minimized && !this.frame.fullScreen
  maximize = () => this.#askWindowManager({ maximized: true })
  restore = () => this.#askWindowManager({ minimized: false })
  setFullScreen = (fullScreen: boolean) => this.#askWindowManager({ fullScreen })

  show() {
    windows.delete(this.frame.id)
    windows.set(this.#frame.id, this)
    this.emit('focus')
  }

  close() {
    if (!emitPreventable(this, 'close')) return
    windows.delete(this.frame.id)
    tell({ type: 'closed', window: this.#frame.id })
    this.#contents.emit('destroyed')
    this.emit('closed')
  }

  /** What the window manager does, for the person or for the app. */
  arrange(change: Partial<Frame>) {
    Object.assign(this.frame, change)
    const { fullScreen, maximized } = change
    if (fullScreen !== undefined) this.emit(fullScreen ? 'enter-full-screen' : 'leave-full-screen')
    if (maximized !== undefined) this.emit(maximized ? 'maximize' : 'unmaximize')
    this.emit('move')
    this.emit('resize')
  }

  /** It takes effect later, as on Linux and macOS. */
  #askWindowManager(change: Partial<Frame>) {
    const { id } = this.frame
    setImmediate(() => windows.get(id)?.arrange(change))
  }

  async loadURL(url: string) {
    const scheme = new URL(url).protocol.slice(0, -1)
    if (!privilegedSchemes.has(scheme) || !schemeHandlers.has(scheme)) throw new Error(`ERR_FAILED loading ${url}`)
    tell({ type: 'load', window: this.webContents.id, url, preferences: this.#preferences })
  }
}

export const app = new App()
export const ipcMain: Pick<Real.IpcMain, 'on' | 'handle'> & EventEmitter = Object.assign(
  new EventEmitter() as Real.IpcMain,
  { handle: (channel, handler) => void invokeHandlers.set(channel, handler) } satisfies Partial<Real.IpcMain>,
)
export const nativeTheme = { shouldUseDarkColors: false } satisfies Partial<Real.NativeTheme>
export const shell = { openExternal: async (url) => tell({ type: 'external', url }) } satisfies Partial<Real.Shell>

export const protocol = {
  registerSchemesAsPrivileged(schemes) {
    if (readiness.isReady) throw new Error('registerSchemesAsPrivileged should be called before app is ready')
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

const contentsOf = (id: number) => windows.get(id)?.webContents

function ipcEvent(id: number, frame: Parameters<MainCalls['ipc']>[1]) {
  const sender = contentsOf(id)
  if (!sender) return undefined
  const senderFrame = frame && (frame.isMain ? Object.assign(sender.mainFrame, { url: frame.url }) : { url: frame.url })
  return { sender, senderFrame }
}

const calls: MainCalls = {
  ...systemCalls(() => app.emit('activate')),
  async fetch(url) {
    const response = await schemeHandlers.get(new URL(url).protocol.slice(0, -1))!(new Request(url))
    return { status: response.status, headers: Object.fromEntries(response.headers), body: await response.bytes() }
  },
  ipc(id, frame, channel, args) {
    const event = ipcEvent(id, frame)
    if (event) ipcMain.emit(channel, event, ...args)
  },
  invoke(id, frame, channel, args) {
    const event = ipcEvent(id, frame)
    return event && Reflect.apply(invokeHandlers.get(channel)!, undefined, [event, ...args])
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
    if (!windows.has(id)) return
    windows.get(id)?.close()
    if (windows.size === 0 && !app.emit('window-all-closed')) app.quit()
  },
  menu: () =>
    menus.application.map(({ label, role, accelerator, registerAccelerator }): MenuEntry => ({
      label,
      role,
      accelerator,
      registerAccelerator,
    })),
  clickMenu: (label) => Reflect.apply(menus.application.find((item) => item.label === label)!.click!, undefined, []),
  frames: () => [...windows.values()].map(({ frame }) => frame),
  arrange: (id, change) => windows.get(id)!.arrange(change),
  focusWindow: (id) => windows.get(id)!.show(),
  quit: () => app.quit(),
  endSession(how) {
    if (how === 'shutdown') powerMonitor.emit(how)
    else for (const window of windows.values()) window.emit(how)
  },
}

process.on('message', ({ id, name, args }: { id: number; name: keyof MainCalls; args: unknown[] }) => {
  void Promise.resolve(Reflect.apply(calls[name], calls, args)).then((value) => tell({ type: 'answer', id, value }))
})
// A test that fails while the app waits for an answer must not leave it running.
process.on('disconnect', () => process.exit(1))
