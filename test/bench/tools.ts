import { readdirSync, readFileSync } from 'node:fs'
import { setTimeout as sleep } from 'node:timers/promises'
import { install, REAL_AGENTS } from '../agents/real-agents.ts'
import { ModelStandIn } from '../support/model/stand-in.ts'
import { BenchBox, mb, MB, procField, sumOver, type Row } from './measure.ts'

/** OpenCode is too large to run many of. */
const AGENTS = { claude: 5, codex: 5, opencode: 2 }
const COUNT = Object.values(AGENTS).reduce((sum, count) => sum + count)
const SETTLE_MS = 5000
const TARGET = 3 * MB

/** The `callsign mcp` processes that run from this data folder. */
function stdioServers(box: BenchBox) {
  const isServer = (pid: string) => {
    try {
      const words = readFileSync(`/proc/${pid}/cmdline`, 'utf8').split('\0')
      return words.includes('mcp') && words.some((word) => word.startsWith(box.data))
    } catch {
      return false
    }
  }
  return readdirSync('/proc').filter(isServer).map(Number)
}

/** What Callsign's processes take once each agent has had a turn, in which it calls a tool if it has any. */
async function afterTurns(enabled: boolean) {
  await using box = new BenchBox()
  const model = await new ModelStandIn().listen()
  for (const agent of REAL_AGENTS) install(agent, box, model.url)
  box.write('data/settings.json', { mcp: { enabled }, naming: { generate: false } })
  let calls = 0
  model.script('look around', function* () {
    if ((yield { tool: 'list', input: {} }).panes) calls++
    return 'Looked.'
  })
  const { client, pids } = await box.start()
  for (const { kind } of REAL_AGENTS) {
    const args = kind === 'claude' ? ['--allowedTools', 'mcp__callsign'] : []
    for (let count = 0; count < AGENTS[kind]; count++) {
      const { id } = await client.call('spawn', { kind, args, cwd: box.project, env: box.env })
      await box.waitForState(id, 'idle')
      await client.call('send', { target: id, text: 'look around', wait: true })
    }
  }
  if (calls !== (enabled ? COUNT : 0)) throw new Error(`${calls} of ${COUNT} agents called a tool.`)
  await sleep(SETTLE_MS)
  const servers = stdioServers(box)
  const bytes = sumOver([...pids, ...servers], (pid) => procField(pid, 'smaps_rollup', 'Pss') * 1024)
  model.close()
  return { bytes, processes: servers.length }
}

export async function tools(): Promise<Row[]> {
  const [without, { bytes, processes }] = [await afterTurns(false), await afterTurns(true)]
  const each = (bytes - without.bytes) / COUNT
  return [
    {
      work: `Added for each of ${COUNT} agents by the MCP tools, PSS`,
      callsign: `${mb(each)}, ${processes / COUNT} processes`,
      target: `≤ ${mb(TARGET)}, no process`,
      isMet: each <= TARGET && processes === 0,
    },
  ]
}
