import { _electron, expect, type ElectronApplication, type Page } from '@playwright/test'
import type { BrowserWindow } from 'electron'
import { once } from 'node:events'
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { findElectron } from '../../scripts/electron.ts'
import type { Display } from './display.ts'
import { ROOT, type Sandbox } from './sandbox.ts'

export const ELECTRON = findElectron()

/** The tests read a terminal's text from the page, where WebGL would not put it. */
export const NO_GPU = ['--disable-gpu', '--disable-webgl']
/** For WebGL alone: the rest of the page is drawn far faster without it. */
export const SOFTWARE_GPU = ['--use-angle=swiftshader', '--enable-unsafe-swiftshader', '--disable-gpu-compositing']

export function desktopEnvironment(box: Sandbox, display: Display | undefined) {
  // Chromium's sandbox refuses root, and Ubuntu refuses the sandbox of a program that is not installed.
  return { ...box.env, ...(display && { DISPLAY: display.name, ELECTRON_DISABLE_SANDBOX: '1' }) }
}

export const OFFLINE = '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1'
export const SPY = join(import.meta.dirname, 'electron-spy.cjs')

function argumentsWith(flags: string[]) {
  return ['--require', SPY, OFFLINE, ...flags, ROOT]
}

/** What the spy has noted, which outlasts the app. */
export function noted(box: Sandbox, what: 'asked' | 'opened') {
  return readFileSync(join(box.home, what), { encoding: 'utf8', flag: 'a+' }).split('\n').slice(0, -1)
}

/** For a launch that ends by itself. Resolves to its exit code. */
export async function launchToEnd(box: Sandbox, display: Display | undefined) {
  return (await box.exec(ELECTRON!, argumentsWith(NO_GPU), desktopEnvironment(box, display))).code
}

export async function loaded(page: Page) {
  // An open dialog hides it from screen readers.
  await expect(page.getByRole('main', { includeHidden: true })).toBeVisible()
  await page.waitForLoadState()
  return page
}

export interface Launch {
  /** From `installApp`, in place of the checkout's. */
  executable?: string
  flags?: string[]
  env?: Record<string, string>
}

/** The checkout's app, in real Electron. `evaluate` can cut into the app's own code, so what acts waits for its turn. */
export class DesktopApp {
  readonly electron: ElectronApplication
  readonly pid: number
  /** The exit code, and the signal. */
  readonly exited: Promise<unknown[]>
  readonly #box: Sandbox
  #hasExited = false
  #stderr = ''

  static async launch(box: Sandbox, display: Display | undefined, { executable, flags = NO_GPU, env }: Launch = {}) {
    const electron = await _electron.launch({
      executablePath: executable ?? ELECTRON,
      args: executable ? [] : argumentsWith(flags),
      env: { ...desktopEnvironment(box, display), ...env },
    })
    // On Windows the process that Playwright starts is a shell.
    return new DesktopApp(box, electron, await electron.evaluate(() => process.pid))
  }

  private constructor(box: Sandbox, electron: ElectronApplication, pid: number) {
    this.#box = box
    this.electron = electron
    this.pid = pid
    this.exited = once(electron.process(), 'exit').finally(() => (this.#hasExited = true))
    electron.process().stderr?.on('data', (text) => (this.#stderr += text))
  }

  /** Windows are counted from 1 in the order in which the app made them, closed ones too. */
  async window(id = 1) {
    const find = async () => {
      for (const page of this.electron.windows()) {
        const frame = await this.electron.browserWindow(page).catch(() => undefined)
        if ((await frame?.evaluate((window) => window.id)) === id) return page
      }
      return undefined
    }
    await expect.poll(async () => (await find()) !== undefined, { intervals: [50] }).toBe(true)
    return loaded((await find())!)
  }

  async inWindow<T, A>(page: Page, action: (window: BrowserWindow, argument: A) => T, argument?: A): Promise<T> {
    return (await this.electron.browserWindow(page)).evaluate(action as any, argument)
  }

  /** The id by which X11's tools know the window. */
  systemIdOf(page: Page) {
    return this.inWindow(page, (window) => window.getNativeWindowHandle().readUInt32LE())
  }

  async closeWindow(page: Page) {
    const closed = page.waitForEvent('close')
    await this.inWindow(page, (window) => window.close())
    await closed
  }

  /** The system's dialogs that are open. */
  questions(): Promise<{ window: number; message: string; detail: string; buttons: string[] }[]> {
    return this.electron.evaluate(() => [...(globalThis as any).spy.questions].map(({ facts }) => facts))
  }

  async question() {
    await expect.poll(() => this.questions()).toHaveLength(1)
    return (await this.questions())[0]!
  }

  async answer(button: string) {
    expect((await this.question()).buttons).toContain(button)
    await this.electron.evaluate((_, label) => [...(globalThis as any).spy.questions][0].answer(label), button)
    // The app ignores another Quit until the dialog has closed. Some answers end the app first.
    await this.electron.evaluate(() => (globalThis as any).spy.answeredClosed).catch(() => this.exited)
  }

  /** What can be chosen in the system's context menu that was opened last. */
  popupChoices(): Promise<string[] | undefined> {
    return this.electron.evaluate(() => (globalThis as any).spy.popupChoices)
  }

  /** The first line of the tray's menu. */
  summary(): Promise<string | undefined> {
    return this.electron.evaluate(() => (globalThis as any).spy.trayMenu?.items[0].label)
  }

  async chooseInTray(label: string) {
    await expect.poll(() => this.summary()).toBeDefined()
    await this.electron.evaluate((_, wanted) => {
      const item = (globalThis as any).spy.trayMenu.items.find((each: any) => each.label === wanted)
      setImmediate(() => item.click())
    }, label)
  }

  /** As a click on the Dock's icon does. */
  activate() {
    return this.electron.evaluate(({ app }) => void setImmediate(() => app.emit('activate')))
  }

  /** As a person's Quit, which may ask first. */
  requestQuit() {
    return this.electron.evaluate(({ app }) => void setImmediate(() => app.quit()))
  }

  /** For a Quit that asks nothing. */
  async quit() {
    await this.requestQuit()
    expect(await this.exited).toEqual([0, null])
  }

  async signal(signal: NodeJS.Signals) {
    process.kill(this.pid, signal)
    return this.exited
  }

  /** Those of its Node, such as a rejection that nothing handled. */
  get warnings() {
    return this.#stderr.match(/^\(node:\d+\).*/gm) ?? []
  }

  /** Ends it with no question. */
  async dispose() {
    if (this.#hasExited) return
    await this.#box.call('stop', {}).catch(() => undefined)
    await this.electron.close()
  }
}
