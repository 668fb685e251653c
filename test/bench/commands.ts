import { execFileSync } from 'node:child_process'
import { CLI } from '../support/sandbox.ts'
import { BenchBox, compared, inTurns, median, timed, type Row } from './measure.ts'

export async function commands(): Promise<Row[]> {
  await using box = new BenchBox()
  box.silentAgent('claude')
  const { client } = await box.start()
  for (let count = 0; count < 19; count++) await client.call('spawn', { kind: 'shell' })
  const { id } = await client.call('spawn', { kind: 'claude', name: 'Agent' })
  await client.call('wait', { target: id, text: 'started' })
  const run = (file: string, args: string[], expected: string) => () =>
    timed(() => {
      const output = execFileSync(file, args, { env: box.env, encoding: 'utf8' })
      if (!output.includes(expected)) throw new Error(`${file} printed: ${output}`)
    })
  const times = await inTurns(60, {
    empty: run(process.execPath, [box.write('empty.js', '')], ''),
    list: run(process.execPath, [CLI, 'list'], 'Agent'),
  })
  return [compared('`callsign list`, with 20 panes', median(times.list), 'an empty Node start', median(times.empty), 2)]
}
