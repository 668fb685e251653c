import { execFileSync } from 'node:child_process'
import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { claude, install } from '../agents/real-agents.ts'
import { ModelStandIn } from '../support/model/stand-in.ts'
import { BenchBox, compared, inTurns, median, timed, until, type Row } from './measure.ts'

const PROMPTS = 20
const SETTLED = /callsign-hooks\S* classic\.UserPromptSubmit settled in ([\d.]+)ms/g

/** The real Claude Code takes prompts, and its own debug log says how long each waited for the hook. */
export async function hooks(): Promise<Row[]> {
  await using box = new BenchBox()
  const model = await new ModelStandIn().listen()
  install(claude, box, model.url)
  box.write('data/settings.json', { naming: { generate: false } })
  const { client } = await box.start()
  const debugLog = box.write('debug.log', '')
  const { id } = await box.spawn('claude', '--name', 'Agent', '--', `--debug-file=${debugLog}`)
  const { pid } = await box.waitForState(id, 'idle')

  const [shim, ran] = [join(box.data, 'run/claude/hook'), box.write('ran', '')]
  const command = box.write('hook', readFileSync(shim, 'utf8'), 0o700)
  writeFileSync(shim, `#!/bin/sh\necho >> ${ran}\nexec ${command}\n`)
  const variables = readFileSync(`/proc/${pid}/environ`, 'utf8').split('\0').filter(Boolean)
  const env = { ...Object.fromEntries(variables.map((pair) => pair.split(/=(.*)/s))), CLAUDE_PID: String(pid) }

  let sessionId: string | undefined
  let sent = 0
  const hookTimes = () => [...readFileSync(debugLog, 'utf8').matchAll(SETTLED)].map(([, time]) => Number(time))
  const times = await inTurns(PROMPTS, {
    async mod() {
      sessionId = (await client.call('send', { target: id, text: `Prompt ${++sent}`, wait: true })).sessionId
      await until(() => hookTimes().length >= sent)
      return hookTimes()[sent - 1]!
    },
    command() {
      const input = JSON.stringify({ session_id: sessionId, hook_event_name: 'SessionStart', cwd: box.project })
      return timed(() => {
        const output = execFileSync(command, [], { env, input, encoding: 'utf8' })
        if (!output.includes('"sessionTitle":"Agent"')) throw new Error(`The hook printed: ${output}`)
      })
    },
  })
  model.close()
  const started = readFileSync(ran, 'utf8').length
  return [
    {
      work: `Claude Code's hooks in ${PROMPTS} prompts: processes started`,
      callsign: started === 0 ? 'none' : String(started),
      target: 'none',
      isMet: started === 0,
    },
    compared("One of Claude Code's hooks", median(times.mod), 'as a command', median(times.command)),
  ]
}
