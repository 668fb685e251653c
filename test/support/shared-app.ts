import type { Page } from '@playwright/test'
import { rmSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { DesktopApp } from './desktop-app.ts'
import type { Display } from './display.ts'
import { COMPILE_CACHE, Sandbox } from './sandbox.ts'

interface Running {
  desktop: DesktopApp
  page: Page
  url: string
  size: { width: number; height: number }
}

/**
 * One Electron for many tests, since its start costs more than most of them do. Each test has a new core and a new load
 * of the page: the app's data folder is a link to the test's, and the app joins the core that it finds there.
 */
export class SharedApp {
  readonly #box = new Sandbox()
  /** Where the link points between tests. */
  readonly #idleData = this.#box.folder('idle')
  readonly #profile = this.#box.folder('idle/electron')
  readonly #display: Display | undefined
  /** Playwright remembers a key that a test left down, and would send the next test's press of it as a repeat. */
  readonly #keysPutDown = new Set<string>()
  #running: Running | undefined

  constructor(display: Display | undefined) {
    this.#display = display
  }

  async windowOn(box: Sandbox) {
    await box.startCore({ NODE_COMPILE_CACHE: COMPILE_CACHE })
    symlinkSync(this.#profile, join(box.data, 'electron'))
    this.#linkTo(box.data)
    if (this.#running) await this.#running.page.goto(this.#running.url)
    return (this.#running ??= await this.#launch()).page
  }

  /** Undoes what a test can do to the window, and gives the warnings of the app's Node. */
  async reset() {
    const { desktop, page, size } = this.#running!
    for (const other of desktop.electron.windows()) if (other !== page) await desktop.closeWindow(other)
    // One of the app's own files that runs no script, so that nothing is saved again once it has been cleared.
    await page.goto(await page.evaluate(() => document.querySelector<HTMLLinkElement>('link[rel=icon]')!.href))
    await page.evaluate('localStorage.clear(), sessionStorage.clear(), callsign.saveView({}), callsign.loadView()')
    await page.emulateMedia({ colorScheme: 'light' })
    if (page.viewportSize()) await page.setViewportSize(size)
    for (const key of this.#keysPutDown) await page.keyboard.up(key)
    this.#keysPutDown.clear()
    await page.mouse.move(0, 0)
    await page.context().clearPermissions()
    await desktop.electron.evaluate(({ clipboard }) => clipboard.clear())
    this.#linkTo(this.#idleData)
    return desktop.warnings
  }

  async dispose() {
    await this.#running?.desktop.dispose()
    await this.#box.dispose()
  }

  async #launch(): Promise<Running> {
    const desktop = await DesktopApp.launch(this.#box, this.#display)
    const page = await desktop.window()
    const putDown = page.keyboard.down.bind(page.keyboard)
    page.keyboard.down = (key) => {
      this.#keysPutDown.add(key)
      return putDown(key)
    }
    const size = await page.evaluate(() => ({ width: innerWidth, height: innerHeight }))
    return { desktop, page, url: page.url(), size }
  }

  #linkTo(data: string) {
    rmSync(this.#box.data, { force: true })
    symlinkSync(data, this.#box.data)
  }
}
