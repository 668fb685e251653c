import { setTimeout as sleep } from 'node:timers/promises'
import { BenchBox, compared, descriptors, mb, MB, residentBytes, timed, type Core, type Row } from './measure.ts'

const TIMES = 10
/** Ten times the work, and a tenth more for the machine's noise. */
const MOST = 11
/** By then an idle core and host have given back their garbage. */
export const GIVE_BACK_MS = 25_000

interface Cost {
  time: number
  memory: number
  descriptors: number
}

async function open({ client }: Core) {
  const { id } = await client.call('spawn', { kind: 'shell' })
  await client.call('wait', { target: id, text: '\\$' })
  return id
}

/** In a fresh core that a window is watching. Memory and descriptors are what it has added. */
async function costOf(count: number, step: (core: Core) => Promise<unknown>): Promise<Cost> {
  await using box = new BenchBox()
  const core = await box.start()
  core.client.sendText('{"type":"watch"}')
  await sleep(GIVE_BACK_MS)
  const before = { memory: residentBytes(...core.pids), descriptors: descriptors(...core.pids) }
  const time = await timed(async () => {
    for (let index = 0; index < count; index++) await step(core)
  })
  await sleep(GIVE_BACK_MS)
  return {
    time,
    memory: residentBytes(...core.pids) - before.memory,
    descriptors: descriptors(...core.pids) - before.descriptors,
  }
}

async function growth(
  what: string,
  usual: number,
  mostBytes: number,
  step: (core: Core) => Promise<unknown>,
): Promise<Row[]> {
  const [small, large] = [await costOf(usual, step), await costOf(usual * TIMES, step)]
  const [work, label] = [`${(usual * TIMES).toLocaleString('en')} ${what}`, String(usual)]
  return [
    compared(`${work}: time`, large.time, label, small.time, MOST),
    {
      ...compared(`${work}: memory added, at rest`, large.memory, label, small.memory, undefined, mb),
      target: `≤ ${mostBytes / MB} MB`,
      isMet: large.memory <= mostBytes,
    },
    {
      work: `${work}: descriptors added`,
      callsign: String(large.descriptors),
      against: `${label}: ${small.descriptors}`,
      target: `≤ ${TIMES}×`,
      isMet: large.descriptors <= TIMES * small.descriptors,
    },
  ]
}

export async function scale(): Promise<Row[]> {
  return [
    ...(await growth('shell panes opened', 20, 200 * MB, open)),
    ...(await growth('opens and closes', 100, 30 * MB, async (core) =>
      core.client.call('close', { target: await open(core) }),
    )),
  ]
}
