import type { Page } from '@playwright/test'
import { join } from 'node:path'
import { CHANNELS } from '../../src-shared/ipc-channels.ts'
import { DesktopApp, ELECTRON, loaded } from '../support/desktop-app.ts'
import { Display } from '../support/display.ts'
import { procField, type BenchBox } from './measure.ts'

export interface Sight {
  selector: string
  text: string
}

interface Arrival {
  bytes: number
  /** Until the page has been laid out anew, if it changed anything. */
  lag?: number
}

export async function openDisplay() {
  if (!ELECTRON) throw new Error('This part needs Electron, which `npm run pretest` installs.')
  const display = await Display.start()
  return Object.assign(display, { [Symbol.asyncDispose]: () => display.stop() })
}

function noteArrivals(channel: string) {
  const arrivals: Arrival[] = []
  let arrivedAt = 0
  ;(globalThis as any).onArrival(channel, (bytes: number) => {
    arrivals.push({ bytes })
    arrivedAt = performance.now()
  })
  new MutationObserver(() => {
    const last = arrivals.at(-1)
    if (!last || last.lag !== undefined) return
    document.body.getBoundingClientRect()
    last.lag = performance.now() - arrivedAt
  }).observe(document, { subtree: true, childList: true, attributes: true, characterData: true })
  return arrivals
}

/**
 * The app in real Electron, on a display of its own with no GPU, so terminals are drawn by the DOM in software. It runs
 * the core, or joins one that the box has started. Closing it stops the core.
 */
export async function openWindow(box: BenchBox) {
  await using opened = new AsyncDisposableStack()
  const display = opened.use(await openDisplay())
  const app = opened.adopt(await DesktopApp.launch(box, display), (launched) => launched.dispose())
  const [page, core] = [await app.window(), await box.core()]
  const kept = opened.move()
  return {
    page,
    core,
    /** The renderer's own memory, after a garbage collection. */
    async rendererBytes() {
      await page.requestGC()
      const pid = await app.inWindow(page, (window) => window.webContents.getOSProcessId())
      return procField(pid, 'status', 'RssAnon') * 1024
    },
    /** Loads the page again. The function that it gives takes the changes to the workspace since its last call. */
    async followArrivals() {
      await app.electron.evaluate(
        ({ session }, filePath) => session.defaultSession.registerPreloadScript({ type: 'frame', filePath }),
        join(import.meta.dirname, 'arrivals.cjs'),
      )
      await page.reload()
      const arrivals = await (await loaded(page)).evaluateHandle(noteArrivals, CHANNELS.message)
      return () => arrivals.evaluate((noted) => noted.splice(0))
    },
    [Symbol.asyncDispose]: () => kept.disposeAsync(),
  }
}

/** Runs in the page. Gives the time of day at which the frame that first holds this text has been drawn. */
export function untilDrawn({ selector, text }: Sight) {
  return new Promise<number>((resolve) => {
    const look = () => {
      if (![...document.querySelectorAll(selector)].some(({ textContent }) => textContent.includes(text))) return
      observer.disconnect()
      requestAnimationFrame(() => setTimeout(() => resolve(Date.now())))
    }
    const observer = new MutationObserver(look)
    observer.observe(document, { subtree: true, childList: true, characterData: true })
    look()
  })
}

export const whenDrawn = (page: Page, selector: string, text: string) => page.evaluate(untilDrawn, { selector, text })
