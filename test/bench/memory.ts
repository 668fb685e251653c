import { setTimeout as sleep } from 'node:timers/promises'
import { BenchBox, compared, mb, MB, median, ms, residentBytes, timed, until, type Row } from './measure.ts'
import { GIVE_BACK_MS } from './scale.ts'
import { Tmux } from './tmux.ts'
import { openWindow, whenDrawn } from './window.ts'
import { colouredLog, endlessly, hiddenPane, LAST_LINE, printer, prose, SIZE, type } from './work.ts'

/** The first panes also grow the heaps that all share, so those after them are measured. */
const PANES = { first: 10, all: 30 }
const SETTLE_MS = 3000

async function stalledWindow(): Promise<Row> {
  await using box = new BenchBox()
  const core = await box.start()
  const paneId = await hiddenPane(core, endlessly(colouredLog(box, 10 * MB)))
  const view = await box.connect()
  view.sendText(JSON.stringify({ type: 'attach', stream: 1, paneId }))
  const after = async (seconds: number) => {
    await sleep(seconds * 1000)
    return residentBytes(...core.pids)
  }
  const [early, late] = [await after(5), await after(15)]
  return compared('The core and its host after 20 s of flood to a stalled window', late, 'after 5 s', early, 1.15, mb)
}

/** Each pane is at rest, and is used once. */
async function comingBack(box: BenchBox, panes: string[]): Promise<Row[]> {
  const view = await box.connect()
  const send = (message: object) => view.sendText(JSON.stringify(message))
  const times = { capture: [] as number[], attach: [] as number[], resize: [] as number[] }
  const time = async (what: keyof typeof times, work: () => unknown) => times[what].push(await timed(work))
  for (const [stream, paneId] of panes.entries()) {
    if (stream % 2 === 0) {
      await time('capture', () => view.call('capture', { target: paneId, lines: 10_000 }))
      continue
    }
    await time('attach', async () => {
      const drawn = new Promise((resolve) => view.on('message', ({ type }) => type === 'snapshot' && resolve(type)))
      send({ type: 'attach', stream, paneId })
      await drawn
    })
    await time('resize', () => {
      send({ type: 'fit', stream, ...SIZE, cols: SIZE.cols + 1 })
      return view.call('capture', { target: paneId })
    })
  }
  view.close()
  return [
    { work: 'Such a pane: `capture` of all its lines', callsign: ms(median(times.capture)) },
    { work: 'Such a pane: all its lines to a window', callsign: ms(median(times.attach)) },
    { work: 'Such a pane: a new width', callsign: ms(median(times.resize)) },
  ]
}

export async function memory(): Promise<Row[]> {
  const stalled = await stalledWindow()
  await using box = new BenchBox()
  const line = (_: unknown, index: number) => `\x1b[3${index % 8}m${prose(60).slice(0, SIZE.cols)}\x1b[0m\n`
  const job = printer(box, 'job', box.write('full.log', Array.from({ length: 10_100 }, line).join('')))
  const core = await box.start()
  using tmux = new Tmux(box, ['bash'])
  const panes: string[] = []
  const fillPane = async () => {
    const target = await hiddenPane(core, job.args)
    await core.client.call('wait', { target, text: 'ready' })
    await job.run(() => type(core, target, `${panes.push(target)}.\r`))
  }
  const fillWindow = async () => {
    tmux.run('new-window', ...job.args)
    await until(() => tmux.run('capture-pane', '-p').includes('ready'))
    await job.run(() => tmux.run('send-keys', 'Enter'))
  }
  const restingAfter = async (count: number) => {
    while (panes.length < count) await fillPane().then(fillWindow)
    await sleep(GIVE_BACK_MS)
    return { own: residentBytes(...core.pids), other: residentBytes(tmux.pid) }
  }
  const [few, all] = [await restingAfter(PANES.first), await restingAfter(PANES.all)]
  const perPane = (whose: 'own' | 'other') => (all[whose] - few[whose]) / (PANES.all - PANES.first)
  const back = await comingBack(box, panes.slice(0, PANES.first))

  await using window = await openWindow(box)
  const { page } = window
  const renderer: number[] = []
  for (const index of panes.keys()) {
    await page.getByRole('tab').nth(index).click()
    await whenDrawn(page, '.xterm-rows', `${LAST_LINE}-${index + 1}.`)
    if ((index + 1) % (PANES.all / 2) > 0) continue
    await sleep(SETTLE_MS)
    renderer.push(await window.rendererBytes())
  }
  return [
    compared('A pane with 10,000 full lines, at rest', perPane('own'), 'tmux', perPane('other'), 0.25, mb),
    ...back,
    compared('The renderer after visiting 30 such panes', renderer[1]!, 'after 15', renderer[0]!, 1.15, mb),
    stalled,
  ]
}
