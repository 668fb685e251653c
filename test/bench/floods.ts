import { spawn, type IPty } from 'node-pty'
import { setTimeout as sleep } from 'node:timers/promises'
import { BenchBox, compared, inTurns, MB, median, type Row } from './measure.ts'
import { Tmux } from './tmux.ts'
import { openWindow, whenDrawn } from './window.ts'
import { colouredLog, hiddenPane, LAST_LINE, printer, SIZE, type } from './work.ts'

const ROUNDS = 5
/** What either does once a flood is over must not fall on the other's turn. */
const REST_MS = 1500

function whenRead(pty: IPty, text: string) {
  return new Promise<number>((resolve) => {
    let tail = ''
    const reading = pty.onData((data) => {
      if ((tail + data).includes(text)) {
        reading.dispose()
        resolve(Date.now())
      }
      tail = data.slice(-text.length)
    })
  })
}

async function afterRest<T>(work: () => Promise<T>) {
  await sleep(REST_MS)
  return work()
}

export async function hidden(): Promise<Row[]> {
  await using box = new BenchBox()
  const job = printer(box, 'job', colouredLog(box, 50 * MB))
  const core = await box.start()
  const pane = await hiddenPane(core, job.args)
  using tmux = new Tmux(box, job.args)
  const bare = spawn(job.args[0]!, job.args.slice(1), { ...SIZE, env: box.env })
  const readBare = async () => {
    const read = whenRead(bare, '\x1b[6n')
    bare.write('\r')
    await read
    bare.write('R')
  }
  const times = await inTurns(ROUNDS, {
    callsign: () => afterRest(() => job.run(() => type(core, pane, '\r'))),
    tmux: () => afterRest(() => job.run(() => tmux.run('send-keys', 'Enter'))),
    bare: () => afterRest(() => job.run(readBare)),
  })
  bare.kill()
  const work = '50 MB through a hidden pane'
  return [
    compared(work, median(times.callsign), 'detached tmux', median(times.tmux), 0.5),
    compared(work, median(times.callsign), 'a bare PTY read', median(times.bare)),
  ]
}

export async function visible(): Promise<Row[]> {
  await using box = new BenchBox()
  const job = printer(box, 'job', colouredLog(box, 50 * MB))
  await using window = await openWindow(box)
  const { page, core } = window
  const { id } = await core.client.call('spawn', { kind: 'shell', args: job.args })
  await whenDrawn(page, '.xterm-rows', 'ready')
  const { pid } = await box.show(id)
  const [rows, cols] = (await box.exec('stty', ['-F', `/proc/${pid}/fd/0`, 'size'])).stdout.split(' ').map(Number)
  using tmux = new Tmux(box, job.args, { cols: cols!, rows: rows! })
  const client = tmux.attach()

  let round = 10
  const untilShown = (watch: (text: string) => Promise<number>, go: (keys: string) => unknown) =>
    afterRest(async () => {
      const shown = watch(`${LAST_LINE}-${++round}`)
      await sleep(100)
      const began = Date.now()
      await job.run(() => go(`${round}\r`))
      return (await shown) - began
    })
  const times = await inTurns(ROUNDS, {
    callsign: () =>
      untilShown(
        (text) => whenDrawn(page, '.xterm-rows', text),
        (keys) => type(core, id, keys),
      ),
    tmux: () =>
      untilShown(
        (text) => whenRead(client, text),
        (keys) => client.write(keys),
      ),
  })
  return [
    compared(
      `50 MB through a visible pane (${cols}×${rows})`,
      median(times.callsign),
      'attached tmux',
      median(times.tmux),
      0.6,
    ),
  ]
}
