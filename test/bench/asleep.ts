import { setTimeout as sleep } from 'node:timers/promises'
import type { AgentKind } from '../../src-shared/kinds.ts'
import { install, REAL_AGENTS } from '../agents/real-agents.ts'
import { ModelStandIn } from '../support/model/stand-in.ts'
import { launchApp } from './launch.ts'
import { BenchBox, compared, mb, proportionalBytes, until, withDescendants, type Row } from './measure.ts'
import { Tmux } from './tmux.ts'
import { openDisplay } from './window.ts'

const [AGENTS, AWAKE] = [20, 4]
/** Each agent gives back much of what its start and its turn took, some time after. */
const SETTLE_MS = 60_000
const TARGET = 0.33
/** In turns, so 7, 7 and 6. The first four stay awake. */
const KINDS = Array.from({ length: AGENTS }, (_, index) => REAL_AGENTS[index % REAL_AGENTS.length]!.kind)
const AT_PROMPT: Record<AgentKind, RegExp> = {
  claude: /❯/,
  codex: /stand-in default/,
  opencode: /Ask anything/,
}

const promptOf = (index: number) => `Task ${index} of the day`

/** Of these processes, and all that they have started. */
const bytesUnder = (pids: number[]) => proportionalBytes([...new Set(pids.flatMap(withDescendants))])

function boxWithAgents(model: ModelStandIn) {
  const box = new BenchBox()
  for (const agent of REAL_AGENTS) install(agent, box, model.url)
  box.write('data/settings.json', { naming: { generate: false } })
  return box
}

async function underTmux(model: ModelStandIn) {
  await using box = boxWithAgents(model)
  using tmux = new Tmux(box, ['-c', box.project, KINDS[0]!])
  const shows = (pattern: RegExp) => until(() => pattern.test(tmux.run('capture-pane', '-p')), 200)
  for (const [index, kind] of KINDS.entries()) {
    if (index > 0) tmux.run('new-window', '-c', box.project, kind)
    await shows(AT_PROMPT[kind])
    tmux.run('set-buffer', promptOf(index), ';', 'paste-buffer', '-p')
    await shows(new RegExp(promptOf(index)))
    // An agent that is still loading passes over an Enter, and one with an empty box has no use for it.
    await until(() => {
      tmux.run('send-keys', 'Enter')
      return model.turnsWith(promptOf(index)).length > 0
    }, 500)
    await shows(/You said/)
  }
  await sleep(SETTLE_MS)
  return bytesUnder([tmux.pid])
}

async function inCallsign(model: ModelStandIn) {
  await using box = boxWithAgents(model)
  await using display = await openDisplay()
  await using _app = await launchApp(box, display, { selector: 'main', text: 'Claude Code' })
  const { client } = await box.core()
  const ids: string[] = []
  for (const [index, kind] of KINDS.entries()) {
    const { id: target } = await client.call('spawn', { kind, cwd: box.project, env: box.env })
    await client.call('focus', { target, reveal: true })
    await client.call('send', { target, text: promptOf(index), wait: true })
    ids.push(target)
  }
  await client.call('focus', { target: ids[0]!, reveal: true })
  // The app has a host only once it has a pane.
  const { pids } = await box.core()
  await sleep(SETTLE_MS)
  const awake = bytesUnder(pids)
  for (const target of ids.slice(AWAKE)) await client.call('sleep', { target })
  await sleep(SETTLE_MS / 4)
  const { panes } = await client.call('list', {})
  const running = panes.flatMap(({ pid }) => pid ?? [])
  if (running.length !== AWAKE) throw new Error(`${running.length} agents are awake.`)
  return { awake, asleep: bytesUnder(pids), agents: bytesUnder(running) }
}

/** One side after the other, since the two would share the agents' own pages. */
export async function asleep(): Promise<Row[]> {
  const model = await new ModelStandIn().listen()
  const tmux = await underTmux(model)
  const own = await inCallsign(model)
  model.close()
  return [
    compared('20 real agents, all awake, the app included, PSS', own.awake, 'under tmux', tmux, undefined, mb),
    compared('20 real agents, 16 asleep, the app included, PSS', own.asleep, 'under tmux', tmux, TARGET, mb),
    { work: 'Of that, the 4 agents that are awake', callsign: mb(own.agents) },
  ]
}
