import { existsSync, readFileSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { writeConversations } from './conversations.ts'
import { BenchBox, FRAME_MS, MB, ms, until, type Row } from './measure.ts'
import { colouredLog, endlessly, hiddenPane } from './work.ts'

export async function loop(): Promise<Row[]> {
  await using box = new BenchBox()
  const [log, report] = [colouredLog(box, 10 * MB), join(box.root, 'delays')]
  const core = await box.start({
    NODE_OPTIONS: `--import=${import.meta.resolve('./loop-probe.ts')}`,
    LOOP_DELAYS: report,
  })
  const { client } = core
  const delays = async () => {
    rmSync(report, { force: true })
    process.kill(core.pid, 'SIGUSR2')
    await until(() => existsSync(report) && readFileSync(report, 'utf8').endsWith('\n'))
    return readFileSync(report, 'utf8').split(' ').map(Number)
  }
  const during = async (work: string, run: () => Promise<unknown>): Promise<Row> => {
    await delays()
    await run()
    const [p99 = 0, most = 0] = await delays()
    return {
      work: `Main loop's delay ${work}, p99`,
      callsign: `${ms(p99)} (worst ${ms(most)})`,
      target: '< 16.7 ms',
      isMet: p99 < FRAME_MS,
    }
  }

  // A window that draws at once, which is the most work for the core.
  const view = await box.connect()
  const send = (message: object) => view.sendText(JSON.stringify(message))
  let snapshots = 0
  view.on('message', (message) => {
    if (message.type === 'snapshot') snapshots++
    if ('data' in message) send({ type: 'drawn', stream: message.stream, length: message.data.length })
  })
  send({ type: 'watch' })

  const panes = await Promise.all([1, 2, 3, 4].map(() => hiddenPane(core, endlessly(log))))
  send({ type: 'attach', stream: 1, paneId: panes[0] })
  const rows = [await during('in 4 floods', () => sleep(6000))]
  for (const target of panes) await client.call('send', { target, text: '\x03', raw: true })
  await sleep(1500)

  rows.push(
    await during('while attaching to 10,000 lines', async () => {
      for (const paneId of [...panes, ...panes, ...panes]) {
        const before = snapshots
        send({ type: 'attach', stream: 1, paneId })
        await until(() => snapshots > before)
      }
    }),
  )

  const elsewhere = box.folder('elsewhere')
  writeConversations(box, 3000, { messages: 20, words: 50, toolBytes: 40_000, home: elsewhere })
  const isIndexed = async () => !(await client.call('history', { env: { HOME: elsewhere } })).indexing
  rows.push(await during('while indexing 3,000 conversations', () => until(isIndexed, 150)))
  view.close()
  return rows
}
