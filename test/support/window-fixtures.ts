import { _electron, test as base, expect, type BrowserContext, type Page } from '@playwright/test'
import { electronBinaryIn } from '../../src-cli/electron-binary.ts'
import { keysOf, type CommandId } from '../../src-shared/commands.ts'
import { ElectronStandIn } from '../electron/stand-in/chromium-side.ts'
import { ROOT, Sandbox } from './sandbox.ts'

export interface Options {
  /** `desktop` is real Electron where its binary is present, and the stand-in in Chromium elsewhere. */
  host: 'browser' | 'desktop'
}

export interface App {
  page: Page
  /** Opens a second window, as a person would. */
  newWindow(): Promise<Page>
}

const electronBinary = electronBinaryIn(ROOT)

export function press(page: Page, command: CommandId) {
  const [key = ''] = keysOf(command, process.platform === 'darwin')
  return page.keyboard.press(
    key
      .replace('Ctrl', 'Control')
      .replace('Cmd', 'Meta')
      .replace(/\b(Left|Right|Up|Down)$/, 'Arrow$1'),
  )
}

async function loaded(page: Page) {
  await expect(page.getByRole('main')).toBeVisible()
  return page
}

function preferDom() {
  if (location.protocol !== 'about:') localStorage['callsign.renderer'] ??= 'dom'
}

async function openHost(host: Options['host'], box: Sandbox, context: BrowserContext) {
  // The tests read a terminal's text from the page, where WebGL would not put it.
  await context.addInitScript(preferDom)
  if (host === 'browser') {
    const { url } = await box.serve()
    const page = await context.newPage()
    await page.goto(url)
    return { context, page, close: async () => expect(box.log()).toBe('') }
  }
  if (electronBinary) {
    const { DISPLAY = '', XAUTHORITY = '' } = process.env
    const electron = await _electron.launch({
      executablePath: electronBinary,
      args: [ROOT],
      env: { ...box.env, DISPLAY, XAUTHORITY },
    })
    await electron.context().addInitScript(preferDom)
    const page = await electron.firstWindow()
    await page.reload()
    return { context: electron.context(), page, close: () => electron.close() }
  }
  const standIn = new ElectronStandIn(box, context)
  const close = async () => {
    await standIn.quit()
    expect(standIn.stderr + box.log()).toBe('')
  }
  return { context, page: await context.waitForEvent('page'), close }
}

export const test = base.extend<Options & { box: Sandbox; app: App }>({
  host: ['browser', { option: true }],

  // oxlint-disable-next-line no-empty-pattern
  box: async ({}, use) => {
    const box = new Sandbox()
    await use(box)
    await box.dispose()
  },

  app: async ({ host, box, context: browserContext }, use) => {
    const { context, page, close } = await openHost(host, box, browserContext)
    const faults: string[] = []
    context.on('weberror', (error) => faults.push(String(error.error().stack)))
    context.on(
      'console',
      (message) => message.text().includes('Content Security Policy') && faults.push(message.text()),
    )
    await use({
      page: await loaded(page),
      async newWindow() {
        const opened = context.waitForEvent('page')
        await press(page, 'newWindow')
        return loaded(await opened)
      },
    })
    await close()
    expect(faults).toEqual([])
  },
})
