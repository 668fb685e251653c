import { setTimeout as sleep } from 'node:timers/promises'
import { agentIn } from '../support/reporting-agent.ts'
import { Checkout } from '../support/repository.ts'
import { BenchBox, compared, cpuMs, FRAME_MS, median, ms, percentile, type Row } from './measure.ts'
import { openWindow } from './window.ts'

const [PROJECTS, CHANGES] = [5, 160]
const STATES = ['working', 'blocked', 'working', 'done']

async function costWith(count: number) {
  await using box = new BenchBox()
  const { client, pid } = await box.start()
  const folders = Array.from(
    { length: PROJECTS },
    (_, index) => Checkout.init(box, box.folder(`home/project-${index}`)).path,
  )
  const ids = [(await agentIn(box, 'First', 'idle')).id]
  while (ids.length < count) {
    const cwd = folders[ids.length % PROJECTS]
    ids.push((await client.call('spawn', { kind: 'codex', name: `Task ${ids.length}`, cwd })).id)
    await client.call('wait', { target: ids.at(-1)!, state: ['idle'] })
  }
  await using window = await openWindow(box)
  const takeArrivals = await window.followArrivals()
  await window.page.getByRole('tab').first().waitFor()
  await sleep(3000)
  await takeArrivals()
  const cpuBefore = cpuMs(pid)
  for (let change = 0; change < CHANGES; change++) {
    const target = ids[Math.floor(change / STATES.length) % count]!
    await client.call('send', { target, text: `${STATES[change % STATES.length]}\r`, raw: true })
    await sleep(100)
  }
  const arrivals = await takeArrivals()
  const lags = arrivals.flatMap(({ lag }) => lag ?? [])
  if (lags.length < CHANGES) throw new Error(`${lags.length} of ${CHANGES} changes were drawn.`)
  return { bytes: median(arrivals.map(({ bytes }) => bytes)), lags, cpu: (cpuMs(pid) - cpuBefore) / CHANGES }
}

export async function states(): Promise<Row[]> {
  const [few, many] = [await costWith(20), await costWith(200)]
  const [work, lag] = ['A change of state among 200 agents', percentile(many.lags, 0.95)]
  return [
    compared(`${work}: sent to a window`, many.bytes, 'among 20', few.bytes, 1.1, (bytes) => `${bytes} bytes`),
    compared(`${work}: from its arrival to the new layout, median`, median(many.lags), 'among 20', median(few.lags)),
    {
      ...compared(`${work}: from its arrival to the new layout, p95`, lag, 'among 20', percentile(few.lags, 0.95)),
      target: `< ${ms(FRAME_MS)}`,
      isMet: lag < FRAME_MS,
    },
    compared(`${work}: the core's CPU time`, many.cpu, 'among 20', few.cpu),
  ]
}
