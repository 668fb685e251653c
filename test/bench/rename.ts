import Database from 'better-sqlite3'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { openBrowser, whenDrawn } from './browser.ts'
import { BenchBox, compared, FRAME_MS, inTurns, median, ms, percentile, timed, type Row } from './measure.ts'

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
  return { ...core, rename, nextName: () => `Name ${count + 1}` }
}

/** Notes, in the page, when each workspace arrives and when a tab's text changes. */
function noteArrivals() {
  const lags: number[] = ((globalThis as any).lags = [])
  let arrivedAt = 0
  globalThis.WebSocket = class extends WebSocket {
    constructor(url: string) {
      super(url)
      this.addEventListener(
        'message',
        ({ data }) => data.startsWith('{"type":"workspace') && (arrivedAt = performance.now()),
      )
    }
  }
  let title: string | undefined
  new MutationObserver(() => {
    const now = document.querySelector('[role=tab]')?.textContent
    if (title !== undefined && now !== title) lags.push(performance.now() - arrivedAt)
    title = now
  }).observe(document, { subtree: true, childList: true, characterData: true })
}

export async function rename(): Promise<Row[]> {
  await using smallBox = new BenchBox()
  await using largeBox = new BenchBox()
  const [small, large] = [await coreWith(smallBox, 1000), await coreWith(largeBox, 100_000)]
  await sleep(4000)
  const times = await inTurns(500, { small: () => timed(small.rename), large: () => timed(large.rename) })

  await using browser = await openBrowser()
  const page = await browser.newPage()
  await page.addInitScript(noteArrivals)
  await page.goto(large.url)
  await whenDrawn(page, '.xterm-rows', 'started')
  const watched: number[] = []
  for (let count = 0; count < 100; count++) {
    await sleep(70)
    watched.push(await timed(large.rename))
  }
  const lag = percentile(await page.evaluate<number[]>('lags'), 0.95)
  const work = 'A rename among 100,000 conversations'
  return [
    compared(work, median(times.large), 'among 1,000', median(times.small), 1.2),
    { work: `${work}, with a window listing them, p95`, callsign: ms(percentile(watched, 0.95)) },
    {
      work: `${work}, from its event to the page's new text, p95`,
      callsign: ms(lag),
      target: '< 16.7 ms',
      isMet: lag < FRAME_MS,
    },
  ]
}
