import { chromium } from '@playwright/test'
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { findBrowser } from './browser.ts'

/* Draws the PNGs that Electron needs. Run it after a change to icon.svg, and commit what it writes. */

const folder = join(import.meta.dirname, '..', 'resources')
const plain = readFileSync(join(folder, 'icon.svg'), 'utf8')
const dot = '<circle cx="48" cy="16" r="14" fill="#f0b45a" stroke="#0e0f12" stroke-width="3"/>'
const needsYou = plain.replace('</svg>', `${dot}</svg>`)

const IMAGES = [
  { file: 'icon.png', svg: plain, size: 512, margin: 0 },
  // Icons in the Dock leave a tenth of their size clear on each side.
  { file: 'dock.png', svg: plain, size: 512, margin: 50 },
  { file: 'tray.png', svg: plain, size: 32, margin: 0 },
  { file: 'tray@2x.png', svg: plain, size: 64, margin: 0 },
  { file: 'tray-needs-you.png', svg: needsYou, size: 32, margin: 0 },
  { file: 'tray-needs-you@2x.png', svg: needsYou, size: 64, margin: 0 },
]

const browser = await chromium.launch({ executablePath: findBrowser() })
const page = await browser.newPage()
for (const { file, svg, size, margin } of IMAGES) {
  await page.setViewportSize({ width: size, height: size })
  await page.setContent(`<style>body { margin: ${margin}px } svg { display: block }</style>${svg}`)
  await page.screenshot({ path: join(folder, file), omitBackground: true })
}
await browser.close()
