import Database from 'better-sqlite3'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { BenchBox, compared, FRAME_MS, inTurns, median, ms, percentile, timed, type Row } from './measure.ts'
import { openWindow, whenDrawn } from './window.ts'

/** Listed conversations, put straight into the store, and one open agent pane. */
async function coreWith(box: BenchBox, conversations: number) {
  await box.serve()
  await box.json(['stop'])
  const db = new Database(join(box.data, 'callsign.db'))
  db.prepare(
    `WITH RECURSIVE counted(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM counted WHERE n < ?)
     INSERT INTO conversations (handle, provider, session_id, directory, repository, name, name_folded, name_source,
       name_revision, renamed_at, updated_at, active_at, presence)
     SELECT 'c-' || n, 'claude', 'session-' || n, '/srv/' || (n % 60), '/srv/' || (n % 60), 'Task ' || n, 'task ' || n,
       'agent', 1, n, n, 1.7e12 + n, 'stored' FROM counted`,
  ).run(conversations)
  db.close()
  box.silentAgent('claude')
  const core = await box.start()
  await core.client.call('spawn', { kind: 'claude', name: 'Name 0' })
  let count = 0
  const rename = () => core.client.call('rename', { target: `Name ${count}`, name: `Name ${++count}` })
  return { rename }
}

export async function rename(): Promise<Row[]> {
  await using smallBox = new BenchBox()
  await using largeBox = new BenchBox()
  const [small, large] = [await coreWith(smallBox, 1000), await coreWith(largeBox, 100_000)]
  await sleep(4000)
  const times = await inTurns(500, { small: () => timed(small.rename), large: () => timed(large.rename) })

  await using window = await openWindow(largeBox)
  const takeArrivals = await window.followArrivals()
  await whenDrawn(window.page, '.xterm-rows', 'started')
  await takeArrivals()
  const watched: number[] = []
  for (let count = 0; count < 100; count++) {
    await sleep(70)
    watched.push(await timed(large.rename))
  }
  const lags = (await takeArrivals()).flatMap(({ lag }) => lag ?? [])
  const lag = percentile(lags, 0.95)
  const work = 'A rename among 100,000 conversations'
  return [
    compared(work, median(times.large), 'among 1,000', median(times.small), 1.2),
    { work: `${work}, with a window listing them, p95`, callsign: ms(percentile(watched, 0.95)) },
    {
      work: `${work}, from its event to the new layout, p95`,
      callsign: ms(lag),
      target: '< 16.7 ms',
      isMet: lag < FRAME_MS,
    },
  ]
}
