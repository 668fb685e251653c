import { rmSync } from 'node:fs'
import { join } from 'node:path'
import { expect, onTestFinished, vi } from 'vitest'
import { ADAPTERS } from '../../../src-main/agents/adapters.ts'
import { startServices } from '../../../src-main/core/services.ts'
import type { Services } from '../../../src-main/operations/operation.ts'
import { runOperation } from '../../../src-main/server/run-operation.ts'
import * as bundles from '../../../src-main/system/bundles.ts'
import type { InputOf, OperationName, OutputOf } from '../../../src-shared/contract/operations.ts'
import { toFailure, type ErrorCode } from '../../../src-shared/errors.ts'
import { AGENT_KINDS, type AgentKind } from '../../../src-shared/kinds.ts'
import { ROOT, Sandbox } from '../../support/sandbox.ts'
import { ScriptedHost } from '../../support/scripted-host.ts'
import { finish, pass, useClock } from './clock.ts'
import { ScriptedAgent } from './scripted-agent.ts'

/* The real core on a scripted host and fake time. It needs no build, and asks no login shell. */

vi.mock('../../../src-main/system/login-environment.ts', () => ({
  learnLoginEnvironment: () => ({ known: Promise.resolve(undefined), cancel: () => undefined }),
}))

// It reads titles when it is asked, with the agents' real readers, and watches and indexes nothing.
vi.mock('../../../src-main/conversations/history/thread.ts', async () => {
  const { EventEmitter } = await import('node:events')
  const calls = {
    follow() {},
    lookAgain() {},
    backUp() {},
    titles({ agent, env }: { agent: AgentKind; env: Record<string, string> }, sessionId: string, since: number) {
      const reader = ADAPTERS[agent].history!.open({ env, checkpoints: new Map(), changed() {} })
      return reader.titles(sessionId, since).finally(() => reader.close())
    },
  }
  class HistoryThread extends EventEmitter {
    ask = async (question: (given: typeof calls) => unknown) => question(calls)
    async close() {}
  }
  return { HistoryThread }
})

type SpawnOptions = Omit<InputOf<'spawn'>, 'kind'>

/** How an operation stands. It changes as time passes. */
interface Attempt {
  outcome: 'waiting' | 'done' | ErrorCode
  message?: string
}

export class ScriptedCore {
  readonly box = new Sandbox()
  readonly host = new ScriptedHost()
  readonly #services: Services
  readonly #clientsGone = new AbortController()

  constructor() {
    const { box } = this
    for (const kind of AGENT_KINDS) box.script(kind, '')
    bundles.BUNDLES.tether = join(ROOT, 'src-main/system/tether.ts')
    vi.spyOn(bundles, 'embeddedBundle').mockReturnValue(box.write('embedded.js', ''))
    box.write('data/settings.json', { naming: { generate: false } })
    for (const name of Object.keys({ ...process.env, ...box.env })) vi.stubEnv(name, box.env[name])
    const stopClock = useClock()
    const faults = vi.spyOn(console, 'error')
    const cleanups: (() => unknown)[] = []
    const status = () => ({ pid: process.pid, version: '', home: box.data, url: '' })
    this.#services = startServices(box.data, this.host, { isInApp: false, status, requestStop() {} }, cleanups)
    onTestFinished(async () => {
      this.#clientsGone.abort()
      for (const cleanup of cleanups.toReversed()) await finish(Promise.resolve(cleanup()))
      const logged = [...faults.mock.calls]
      faults.mockRestore()
      stopClock()
      vi.unstubAllEnvs()
      rmSync(box.root, { recursive: true })
      expect(logged).toEqual([])
    })
  }

  /** It lets no time pass. `caller` is the pane that asks. */
  request<N extends OperationName>(op: N, input: InputOf<N>, caller?: string) {
    return runOperation(this.#services, { op, input, caller }, this.#clientsGone.signal) as Promise<OutputOf<N>>
  }

  /** It lets time pass until there is an answer. */
  call<N extends OperationName>(op: N, input: InputOf<N>, caller?: string) {
    return finish(this.request(op, input, caller))
  }

  begin<N extends OperationName>(op: N, input: InputOf<N>): Attempt {
    const attempt: Attempt = { outcome: 'waiting' }
    this.request(op, input).then(
      () => (attempt.outcome = 'done'),
      (error: unknown) => Object.assign(attempt, { outcome: toFailure(error).code, message: toFailure(error).message }),
    )
    return attempt
  }

  /** Begins a `send`, and says how it stands after `ms`. */
  async send(target: string, text: string, ms = 2000) {
    const attempt = this.begin('send', { target, text })
    await pass(ms)
    return attempt
  }

  get sessions() {
    return this.#services.sessions
  }

  pane(id: string) {
    return this.#services.views.pane(id)
  }

  /** As a person does, in a window. */
  press(id: string, keys: string) {
    const view = this.sessions.get(id).attach(() => undefined)
    view.press(keys)
    view.detach()
  }

  /** A pane whose program has started, and has yet to print anything. */
  async spawn(kind: AgentKind | 'shell', options: SpawnOptions = {}) {
    const { id } = await this.call('spawn', { kind, cwd: this.box.project, ...options })
    return { id, program: this.host.programs.at(-1)! }
  }

  /** A pane whose agent has yet to `start`. */
  async launch(kind: AgentKind, options?: SpawnOptions) {
    const { id } = await this.spawn(kind, options)
    return this.agentLastLaunched(kind, id)
  }

  agentLastLaunched(kind: AgentKind, paneId: string) {
    const program = this.host.programs.at(-1)!
    return new ScriptedAgent(this, kind, { paneId, program, pid: program.pid, env: program.command.env })
  }

  /** A pane whose agent is up and idle. */
  async agent(kind: AgentKind, options?: SpawnOptions) {
    return (await this.launch(kind, options)).start()
  }

  /** A shell pane, into which an agent has been typed and is up and idle. */
  async typedAgent(kind: AgentKind) {
    const { id: paneId, program } = await this.spawn('shell')
    const job = program.startJob(kind)
    const { env, cwd } = program.command
    const { launch } = await this.call('announceAgent', { kind, pid: job.pid, args: [], cwd, env }, paneId)
    const agent = await new ScriptedAgent(this, kind, { paneId, program, pid: job.pid, env: launch!.env }).start()
    return { agent, job, shell: program }
  }
}
