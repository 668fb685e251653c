import { EventEmitter } from 'node:events'
import { Helpers } from '../../../src-host/processes/helpers.ts'
import type { PtyProcess } from '../../../src-host/ptys/pty-process.ts'
import type { Screen } from '../../../src-host/screens/screen.ts'
import { toTitle } from '../../../src-shared/automatic-names.ts'
import { CallsignError } from '../../../src-shared/errors.ts'
import { KIND_LABELS, type AgentKind } from '../../../src-shared/kinds.ts'
import type { LastTurn, PaneState } from '../../../src-shared/model.ts'
import type { PaneProgress, Turn } from '../../panes/pane-progress.ts'
import type { Environment } from '../../system/environment.ts'
import type { AgentWatcher } from './agent-watcher.ts'
import { Drafts, type Typist } from './drafts.ts'
import type { PaneMemory } from './pane-memory.ts'
import type { PaneNames } from './pane-names.ts'
import type { TypedAgents } from './typed-agents.ts'

type Announced =
  'state' | 'exitCode' | 'error' | 'programTitle' | 'notice' | keyof PaneProgress | 'sessionIsGone' | 'closed'

export function endedTurn(last: LastTurn | undefined): Turn {
  return { last, unseenSince: Date.now() }
}

/** A pane while the core runs. */
export class LivePane extends EventEmitter<{ change: []; screenChange: [] }> {
  readonly id: string
  readonly screen: Screen
  readonly helpers = new Helpers()
  readonly drafts = new Drafts()
  state: PaneState
  process: PtyProcess | undefined
  /** Stays after the agent has exited, for what it had found out. */
  watcher: AgentWatcher | undefined
  names: PaneNames | undefined
  /** While its process is a shell. */
  typedAgents: TypedAgents | undefined
  memory: PaneMemory | undefined
  /** The environment of whoever spawned it, for a restart. It can hold secrets, so it is never saved. */
  callerEnv: Environment | undefined
  exitCode: number | undefined
  error: string | undefined
  programTitle: string | undefined
  /** Counts each time an agent began to work, so that a turn too short to be seen is not missed. */
  turns = 0
  /** When it came to rest before the last of them, so whatever was said later belongs to that turn. */
  restedAt = 0
  /** When it came to its state. */
  since = Date.now()
  turn: Turn = {}
  firstPrompt: PaneProgress['firstPrompt']
  setup: PaneProgress['setup']
  ownVariables: PaneProgress['ownVariables']
  notice: string | undefined
  /** The agent no longer has the conversation that the pane was to resume. */
  sessionIsGone = false
  screenVersion = 0
  closed = false
  #typing: Promise<unknown> = Promise.resolve()

  constructor(id: string, screen: Screen, state: PaneState, showsProgramTitle: boolean) {
    super()
    this.setMaxListeners(0)
    this.id = id
    this.screen = screen
    this.state = state
    screen.on('parsed', () => {
      this.screenVersion++
      this.emit('screenChange')
    })
    if (showsProgramTitle) screen.on('title', (title) => this.update({ programTitle: toTitle(title) }))
  }

  get owesFirstPrompt(): boolean {
    return this.firstPrompt !== undefined && this.firstPrompt.reason === undefined
  }

  get progress(): PaneProgress {
    return { turn: this.turn, firstPrompt: this.firstPrompt, setup: this.setup, ownVariables: this.ownVariables }
  }

  /** A pane with its first prompt still to come is not idle, or `wait --state idle` would return before that turn. */
  get reportedState(): PaneState {
    return this.owesFirstPrompt && this.state === 'idle' ? 'starting' : this.state
  }

  update(changes: Partial<Pick<LivePane, Announced>>): void {
    if (Object.entries(changes).every(([key, value]) => Reflect.get(this, key) === value)) return
    if (changes.state === 'working' && this.state !== 'working') this.turns++
    if (changes.state === 'working' && this.state === 'idle') this.restedAt = this.since
    if (changes.state !== undefined && changes.state !== this.state) this.since = Date.now()
    Object.assign(this, changes)
    this.emit('change')
  }

  /** What its agent says of itself. */
  noteState(state: PaneState, ended: LastTurn | undefined): void {
    if (state === 'working' && !this.turn.underWay) this.update({ state, turn: { underWay: true } })
    else if (state === 'idle' && this.turn.underWay) this.update({ state, turn: endedTurn(ended) })
    else this.update({ state })
  }

  /** What changes as the pane goes back to being a shell, which has no turns. `ended` is the agent's kind, unless it is only suspended. */
  withoutAgent(ended: AgentKind | undefined): Pick<LivePane, 'turn' | 'notice' | 'ownVariables'> {
    const notice = ended && this.turn.underWay && `${KIND_LABELS[ended]} ended in the middle of its turn.`
    return { turn: {}, notice, ownVariables: undefined }
  }

  /** Keys as they come, which may leave a draft. */
  press(keys: string | Buffer, typist: Typist): void {
    if (!this.process) return
    this.process.type(keys)
    this.drafts.note(keys.toString(), typist, this.process)
  }

  /** Runs one submission at a time, so that two are never interleaved. */
  inTurn<T>(type: () => Promise<T>): Promise<T> {
    const result = this.#typing.then(type)
    this.#typing = result.catch(() => undefined)
    return result
  }

  /** Resolves once `isMet`, which may throw to give up. It is asked again whenever the pane or its screen changes. */
  until(isMet: () => boolean, signal: AbortSignal): Promise<void> {
    return new Promise((resolve, reject) => {
      const check = (): void => {
        try {
          if (this.closed) throw new CallsignError('NOT_FOUND', `The pane ${this.id} was closed.`, { paneId: this.id })
          if (isMet()) resolve()
          else if (signal.aborted) throw signal.reason
          else return
        } catch (error) {
          reject(error)
        }
        this.off('change', check).off('screenChange', check)
        signal.removeEventListener('abort', check)
      }
      this.on('change', check).on('screenChange', check)
      signal.addEventListener('abort', check)
      check()
    })
  }

  /** Why a pane that has ended cannot do what was asked. */
  endedError(): CallsignError {
    const how =
      this.error ?? `Its program has exited${this.exitCode === undefined ? '' : ` with code ${this.exitCode}`}.`
    return new CallsignError(
      'EXITED',
      `The pane ${this.id} is not running. ${how} \`callsign start ${this.id}\` starts it again.`,
      { paneId: this.id },
    )
  }
}
