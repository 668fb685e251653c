import { setTimeout as sleep } from 'node:timers/promises'
import { Checkout } from '../support/repository.ts'
import { BenchBox, childrenMark, cpuMs, sumOver, type Row } from './measure.ts'
import { Tmux } from './tmux.ts'
import { openWindow, whenDrawn } from './window.ts'

/** The last of what the set-up began, such as a backup and the looks for ports, is over by then. */
const SETTLE_MS = 45_000
const WATCH_MS = 15_000

export async function idle(): Promise<Row[]> {
  await using box = new BenchBox()
  Checkout.init(box)
  await using window = await openWindow(box)
  const { client } = window.core
  using tmux = new Tmux(box, ['bash'])
  for (let count = 0; count < 20; count++) {
    await client.call('spawn', { kind: 'shell', cwd: box.project, worktree: `task-${count % 10}` })
    if (count > 0) tmux.run('new-window', '-d', 'bash')
  }
  await whenDrawn(window.page, '.xterm-rows', '$')
  // The host has started since the window did.
  const { pids } = await box.core()
  await sleep(SETTLE_MS)

  const spent = () => [sumOver(pids, cpuMs), cpuMs(tmux.pid)]
  const [before, children] = [spent(), pids.map(childrenMark).join()]
  await sleep(WATCH_MS)
  const [own = 0, other = 0] = spent().map((after, index) => (100 * (after - before[index]!)) / WATCH_MS)
  const isQuiet = pids.map(childrenMark).join() === children
  const work = '20 idle panes in 10 worktrees, a window open'
  return [
    {
      work: `${work}: the app's main process and the host`,
      callsign: `${own.toFixed(2)}% of a core`,
      against: `tmux: ${other.toFixed(2)}%`,
      target: '≤ 0.3%',
      isMet: own <= 0.3,
    },
    { work: `${work}: processes started`, callsign: isQuiet ? 'none' : 'some', target: 'none', isMet: isQuiet },
  ]
}
