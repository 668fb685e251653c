import { chromium, type Page } from '@playwright/test'
import { findBrowser } from '../../scripts/browser.ts'
import { procField } from './measure.ts'

/** Headless Chromium, which has no GPU, so terminals are drawn by the DOM in software. */
export async function openBrowser() {
  const browser = await chromium.launch({ executablePath: findBrowser() })
  return {
    newPage: () => browser.newPage({ viewport: { width: 1240, height: 790 } }),
    /** Of the largest renderer process, after a garbage collection. */
    async rendererBytes(page: Page) {
      await page.requestGC()
      const { processInfo } = await (await browser.newBrowserCDPSession()).send('SystemInfo.getProcessInfo')
      const renderers = processInfo.filter(({ type }) => type === 'renderer')
      return Math.max(...renderers.map(({ id }) => procField(id, 'status', 'RssAnon') * 1024))
    },
    [Symbol.asyncDispose]: () => browser.close(),
  }
}

/** Gives the time of day at which the frame that first holds this text has been drawn. */
export function whenDrawn(page: Page, selector: string, text: string) {
  return page.evaluate(
    ([where, wanted]) =>
      new Promise<number>((resolve) => {
        const look = () => {
          if (![...document.querySelectorAll(where!)].some(({ textContent }) => textContent.includes(wanted!))) return
          observer.disconnect()
          requestAnimationFrame(() => setTimeout(() => resolve(Date.now())))
        }
        const observer = new MutationObserver(look)
        observer.observe(document, { subtree: true, childList: true, characterData: true })
        look()
      }),
    [selector, text],
  )
}
