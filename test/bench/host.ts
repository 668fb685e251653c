import { setTimeout as sleep } from 'node:timers/promises'
import { BenchBox, compared, inTurns, mb, MB, median, procField, sumOver, timed, type Row } from './measure.ts'
import { colouredLog } from './work.ts'

const SETTLE_MS = 15_000

async function openShells(box: BenchBox, command: string) {
  const core = await box.start()
  for (let index = 0; index < 20; index++) {
    const { id: target } = await core.client.call('spawn', { kind: 'shell', cwd: box.project })
    await core.client.call('send', { target, text: `${command}; echo DONE-$((1))` })
    await core.client.call('wait', { target, text: 'DONE-1' })
  }
  return core
}

/** The program's own pages are shared among its processes, the benchmark's included, and count in that proportion. */
async function proportionalBytes(outliveApp: boolean) {
  await using box = new BenchBox()
  box.write('data/settings.json', { panes: { outliveApp } })
  const { pids } = await openShells(box, 'true')
  await sleep(SETTLE_MS)
  return sumOver(pids, (pid) => procField(pid, 'smaps_rollup', 'Pss') * 1024)
}

async function adoption(): Promise<Row> {
  await using empty = new BenchBox()
  await using full = new BenchBox()
  await empty.start()
  await openShells(full, `cat ${colouredLog(full, 400_000)}`)
  const restart = (box: BenchBox) => async () => {
    await box.killCore()
    await sleep(500)
    const time = await timed(() => box.serve())
    await sleep(2000)
    return time
  }
  const times = await inTurns(11, { none: restart(empty), held: restart(full) })
  return compared(
    'A core that adopts 20 panes, until it answers',
    median(times.held),
    'with none',
    median(times.none),
    1.3,
  )
}

export async function host(): Promise<Row[]> {
  const sizes = await inTurns(3, { outside: () => proportionalBytes(true), inside: () => proportionalBytes(false) })
  const [outside, inside] = [median(sizes.outside), median(sizes.inside)]
  const memory = compared('The core and its host with 20 shells, PSS', outside, 'with no host', inside, undefined, mb)
  return [{ ...memory, target: '≤ 40 MB more', isMet: outside - inside <= 40 * MB }, await adoption()]
}
