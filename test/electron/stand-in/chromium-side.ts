import type { BrowserContext, Frame, Page } from '@playwright/test'
import { fork, type ChildProcess } from 'node:child_process'
import { once } from 'node:events'
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { ROOT, type Sandbox } from '../../support/sandbox.ts'
import { installPreload } from './sandboxed-preload.ts'
import type { FromMain, Machine, MainCalls, WebPreferences } from './wire.ts'

/** Chromium cannot be given a new scheme, so `app://host/` is loaded as this, and never reaches the network. */
const toChromium = (url: string) => url.replace(/^app:\/\/(\w+)/, 'https://$1.app.localhost')
const toElectron = (url: string) => url.replace(/^https:\/\/(\w+)\.app\.localhost/, 'app://$1')

const MACHINE: Machine = { hasDock: false, displays: [{ x: 0, y: 0, width: 1920, height: 1080 }] }

export interface StandInWindow {
  id: number
  page: Page
  preferences: WebPreferences
}

/** Runs the built main bundle in a process of its own, and shows its windows in Chromium with the built preload. */
export class ElectronStandIn {
  readonly process: ChildProcess
  readonly exited: Promise<unknown[]>
  readonly windows: StandInWindow[] = []
  readonly openedExternally: string[] = []
  /** Every question that the app has put, answered or not. */
  readonly asked: string[] = []
  stderr = ''
  readonly #context: BrowserContext
  readonly #answers = new Map<number, (value: any) => void>()
  #lastCall = 0

  constructor(box: Sandbox, context: BrowserContext, machine: Partial<Machine> = {}) {
    const main = join(ROOT, JSON.parse(readFileSync(join(ROOT, 'package.json'), 'utf8')).main)
    this.#context = context
    this.process = fork(join(import.meta.dirname, 'main-process.ts'), [main], {
      env: { ...box.env, STAND_IN_MACHINE: JSON.stringify({ ...MACHINE, ...machine }) },
      execArgv: [],
      serialization: 'advanced',
      silent: true,
    })
    // The windows go with their process, however it ends.
    this.exited = Promise.all([once(this.process, 'exit'), once(this.process, 'disconnect')]).then(async ([exit]) => {
      await Promise.all(this.windows.map(({ page }) => page.close()))
      return exit
    })
    this.process.stderr?.on('data', (text) => (this.stderr += text))
    this.process.on('message', (message: FromMain) => void this.#receive(message).catch(() => undefined))
  }

  call<N extends keyof MainCalls>(name: N, ...args: Parameters<MainCalls[N]>) {
    return new Promise<Awaited<ReturnType<MainCalls[N]>>>((resolve) => {
      this.#answers.set(++this.#lastCall, resolve)
      this.process.send({ id: this.#lastCall, name, args }, () => undefined)
    })
  }

  async quit() {
    this.process.kill('SIGTERM')
    await this.exited
  }

  async kill() {
    this.process.kill('SIGKILL')
    await this.exited
  }

  async #receive(message: FromMain) {
    if (message.type === 'answer') this.#answers.get(message.id)?.(message.value)
    if (message.type === 'external') this.openedExternally.push(message.url)
    if (message.type === 'question') this.asked.push(message.message)
    if (message.type === 'closed') await this.windows.find(({ id }) => id === message.window)?.page.close()
    if (message.type === 'load') await this.#open(message.window, message.url, message.preferences)
    if (message.type === 'ipc') {
      const page = this.windows.find(({ id }) => id === message.window)?.page
      await page?.evaluate(({ channel, args }) => (window as any).standInReceive(channel, args), message)
    }
  }

  async #open(id: number, url: string, preferences: WebPreferences) {
    const page = await this.#context.newPage()
    page.on('close', () => void this.call('closeWindow', id))
    const describe = (frame: Frame) => ({ url: toElectron(frame.url()), isMain: frame === page.mainFrame() })
    await page.exposeBinding('standInSend', ({ frame }, channel, args) => {
      void this.call('ipc', id, describe(frame), channel, args)
    })
    await page.exposeBinding('standInInvoke', ({ frame }, channel, args) =>
      this.call('invoke', id, describe(frame), channel, args),
    )
    await page.exposeBinding('standInOpen', (_source, target) => this.call('mayOpenWindow', id, target))
    const preload = readFileSync(preferences.preload ?? '', 'utf8')
    await page.addInitScript(`(${installPreload.toString()})(function (require) {\n${preload}\n})`)

    await page.route('**', async (route) => {
      const target = toElectron(route.request().url())
      // Electron announces a navigation that the page begins, but neither loadURL nor a reload.
      const isLeaving = route.request().isNavigationRequest() && target !== url
      if (isLeaving && !(await this.call('mayNavigate', id, target))) return route.abort('aborted')
      if (!target.startsWith('app:')) return route.fulfill({ body: 'Somewhere else' })
      const { body, ...response } = await this.call('fetch', target)
      return route.fulfill({ ...response, body: Buffer.from(body) })
    })
    this.windows.push({ id, page, preferences })
    await page.goto(toChromium(url))
  }
}
