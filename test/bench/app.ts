import { dirname } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { launchApp } from './launch.ts'
import { BenchBox, compared, mb, MB, ofThreads, proportionalBytes, withDescendants, type Row } from './measure.ts'
import { openDisplay } from './window.ts'

/** V8 gives back what a start has used within a minute. An empty window has nothing to give back. */
const SETTLE_MS = { callsign: 60_000, empty: 10_000 }
const TARGET = 300 * MB
const LAUNCHER = { selector: 'main', text: 'Claude Code' }

const EMPTY_WINDOW = `
  const { app, BrowserWindow, Menu } = require('electron')
  Menu.setApplicationMenu(null)
  app.whenReady().then(() => new BrowserWindow({ width: 1360, height: 860 }).loadURL('data:text/html,<main>Claude Code'))`

/** Each runs alone, or they would share the program's pages. */
async function sizesOf(box: BenchBox, settleMs: number, folder?: string) {
  await using display = await openDisplay()
  await using launched = await launchApp(box, display, LAUNCHER, folder)
  await sleep(settleMs)
  const pids = withDescendants(launched.pid)
  // By its command line, a renderer is the zygote that it came from.
  const renderers = pids.filter((pid) => ofThreads(pid, 'comm').includes('Compositor'))
  const [all, main, renderer] = [pids, [launched.pid], renderers].map(proportionalBytes) as [number, number, number]
  return { all, main, renderer, others: all - main - renderer }
}

export async function app(): Promise<Row[]> {
  await using box = new BenchBox()
  const own = await sizesOf(box, SETTLE_MS.callsign)
  const empty = await sizesOf(box, SETTLE_MS.empty, dirname(box.write('empty/index.js', EMPTY_WINDOW)))
  const row = (work: string, part: keyof typeof own) =>
    compared(`The app with no pane, PSS${work}`, own[part], 'an empty Electron window', empty[part], undefined, mb)
  return [
    { ...row('', 'all'), target: '≤ 300 MB', isMet: own.all <= TARGET },
    row(': the main process, with the core', 'main'),
    row(': the renderer', 'renderer'),
    row(': the GPU and network processes, and the zygotes', 'others'),
  ]
}
