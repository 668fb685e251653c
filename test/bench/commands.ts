import { execFileSync } from 'node:child_process'
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { CLI } from '../support/sandbox.ts'
import { BenchBox, compared, inTurns, median, timed, type Row } from './measure.ts'

export async function commands(): Promise<Row[]> {
  await using box = new BenchBox()
  box.silentAgent('claude')
  const { client } = await box.start()
  for (let count = 0; count < 19; count++) await client.call('spawn', { kind: 'shell' })
  const { id, pid } = await client.call('spawn', { kind: 'claude', name: 'Agent' })
  await client.call('wait', { target: id, text: 'started' })
  const variables = readFileSync(`/proc/${pid}/environ`, 'utf8').split('\0').filter(Boolean)
  const env = {
    ...Object.fromEntries(variables.map((pair) => pair.split(/=(.*)/s))),
    CLAUDE_PID: String(pid),
    CLAUDE_CODE_ENTRYPOINT: 'cli',
  }
  const event = JSON.stringify({ session_id: 'unsaved', hook_event_name: 'SessionStart', cwd: box.project })
  const run = (file: string, args: string[], expected: string) => () =>
    timed(() => {
      const output = execFileSync(file, args, { env, input: event, encoding: 'utf8' })
      if (!output.includes(expected)) throw new Error(`${file} printed: ${output}`)
    })
  const times = await inTurns(60, {
    empty: run(process.execPath, [box.write('empty.js', '')], ''),
    list: run(process.execPath, [CLI, 'list'], 'Agent'),
    hook: run(join(box.data, 'run/claude/hook'), [], '"sessionTitle":"Agent"'),
  })
  return [
    compared('`callsign list`, with 20 panes', median(times.list), 'an empty Node start', median(times.empty), 2),
    compared("One of Claude Code's hooks", median(times.hook), 'an empty Node start', median(times.empty), 2),
  ]
}
