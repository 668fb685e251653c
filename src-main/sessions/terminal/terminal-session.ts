import { setTimeout as sleep } from 'node:timers/promises'
import pLimit from 'p-limit'
import { version } from '../../../package.json'
import type { Host } from '../../../src-host/host.ts'
import { isAgentCommand, toTitle } from '../../../src-shared/automatic-names.ts'
import type { ChatRequest } from '../../../src-shared/chat.ts'
import type { InputOf, OutputOf } from '../../../src-shared/contract/operations.ts'
import { hasEnded, type PaneState } from '../../../src-shared/model.ts'
import type { ScreenEvent } from '../../../src-shared/protocol.ts'
import type { MissedReport } from '../../agents/embedded/missed-reports.ts'
import { closedPaneIds } from '../../panes/closed-tabs.ts'
import type { Neighbours } from '../../panes/pane-sessions.ts'
import type { PaneRecord } from '../../panes/pane-table.ts'
import type {
  Attachment,
  GivenAnswer,
  Session,
  SessionStatus,
  SleepChoices,
  StartOptions,
  Submission,
} from '../../panes/session.ts'
import type { Environment } from '../../system/environment.ts'
import { logError } from '../../system/log.ts'
import { deliverFirstPrompt, takeUpFirstPrompt } from '../first-prompt.ts'
import { askingOf } from '../requests.ts'
import { NOTE_FORMAT, type Noted } from '../session-note.ts'
import { SessionState } from '../session-state.ts'
import { busyWith } from './busy.ts'
import { catchUp } from './catch-up.ts'
import { answer } from './dialogs/answer.ts'
import { interrupt } from './dialogs/interrupt.ts'
import { HeldKeys } from './held-keys.ts'
import type { TerminalNote } from './note.ts'
import { PaneProgram, type ProgramServices } from './pane-program.ts'
import type { SavedScreens } from './saved-screens.ts'
import type { PaneScope } from './scope.ts'
import { ScreenMemory } from './screen-memory.ts'
import { cutOffError, submit } from './submit.ts'
import { Terminal } from './terminal.ts'
import { whyAwake } from './why-awake.ts'

/** A command typed into a shell has most often done its work by then. */
const COMMAND_MS = 700
/** How long a core that is leaving waits for text that it has begun to type. */
const FINISH_TYPING_MS = 3000

export interface TerminalServices extends ProgramServices, Pick<PaneScope, 'records' | 'naming' | 'history'> {
  host: Host
  savedScreens: SavedScreens
}

/** A shell, a command or an agent on a terminal in the host. */
export class TerminalSession extends SessionState implements Session {
  readonly #services: TerminalServices
  readonly #scope: PaneScope
  readonly #terminal: Terminal
  readonly #program: PaneProgram
  readonly #memory: ScreenMemory
  readonly #heldKeys: HeldKeys | undefined
  #isEnding = false

  constructor(services: TerminalServices, pane: PaneRecord, neighbours: Neighbours) {
    super(pane, services.records)
    const { records, naming, history, host, savedScreens } = services
    const paneId = pane.id
    const terminal = (this.#terminal = new Terminal(host, paneId, savedScreens, () => this.#note()))
    this.#services = services
    this.#scope = { paneId, state: this, terminal, withKeyboard: pLimit(1), neighbours, records, naming, history }
    const program = (this.#program = new PaneProgram(this.#scope, services))
    const isPlain = pane.content.type !== 'agent'
    const isAtShell = (): boolean => program.typedAgents !== undefined && !program.agent
    const isSleeping = (): boolean => this.now.sleep !== undefined && !terminal.process
    this.#memory = new ScreenMemory({
      paneId,
      terminal,
      records,
      savedScreens,
      keepsText: isPlain,
      isSleeping,
      isAtShell,
    })
    this.#heldKeys = isPlain ? undefined : new HeldKeys({ ...this.#scope, program })

    this.on('change', () => terminal.note.keepSoon())
    const rest = (): unknown => this.emit('rest')
    terminal.on('started', () => this.emit('change'))
    // The picture that it slept with is out of date.
    terminal.on('started', () => this.now.sleep && void this.#memory.saveNow())
    terminal.on('keys', () => this.noteUse())
    terminal.on('drawn', () => this.noteText())
    // An agent that was typed into a shell may never report a state.
    const takesCommands = (): boolean => program.typedAgents !== undefined || !program.agent
    terminal.on('keys', (keys) => takesCommands() && keys.includes('\r') && setTimeout(rest, COMMAND_MS).unref())
    if (isPlain) terminal.on('title', (title) => this.setProgramTitle(toTitle(title)))
  }

  get status(): SessionStatus {
    const { now, state } = this
    const { process, shownPid } = this.#terminal
    const { watcher, identity, usage, titles } = this.#program.agent ?? {}
    return {
      ...now,
      state,
      pid: this.isFallingAsleep ? undefined : shownPid,
      isInUse: this.isInUse || this.#heldKeys?.isHolding,
      promptedAt: watcher?.promptedAt,
      hasEndedTurn: watcher?.hasEndedTurn,
      hasKeys: this.#terminal.drafts.typist !== undefined,
      whyUntracked: now.conversationIsGone ? now.error : watcher?.whyUntracked,
      whyPending: process && identity?.whyPending,
      isContested: process && identity?.contestedBy !== undefined,
      asking: askingOf(this.request),
      usage: usage?.shown,
      nameLag: process && titles?.lag?.(),
    }
  }

  get request(): ChatRequest | undefined {
    return this.state === 'blocked' ? this.#program.agent?.dialogs?.requests.shown : undefined
  }

  get isRunning(): boolean {
    return this.#program.isRunning
  }

  get callerEnv(): Environment | undefined {
    return this.#program.callerEnv
  }

  /** Takes over what an earlier core left in the host. */
  adopt(held: Noted<TerminalNote>): void {
    const { status, drafts, program, sleepingEnv } = held.note
    this.#terminal.adopt(held, program?.plan.command.cwd)
    if (program || hasEnded(status.state)) this.takeUp(status)
    this.#program.takeUpSleeping(sleepingEnv)
    this.#terminal.drafts.takeUp(drafts)
    if (program) this.#program.takeUp(program)
  }

  /** After `adopt`. Resolves once its state says what has happened since. */
  async catchUp(held: Noted<TerminalNote>, reports: MissedReport[]): Promise<void> {
    await catchUp(this.#terminal, this.#program, held, reports)
    takeUpFirstPrompt(this, (text) => this.submitFirstPrompt(text))
  }

  start(options?: StartOptions): Promise<void> {
    return this.#program.start(options)
  }

  check(): Promise<void> {
    return this.#program.check()
  }

  whyAwake(): Promise<string | undefined> {
    return whyAwake({ ...this.#scope, program: this.#program })
  }

  sleep(choices: SleepChoices | undefined, requireUnused: () => void): Promise<void> {
    const [terminal, program] = [this.#terminal, this.#program]
    return this.#scope.withKeyboard(async () => {
      const picture = await terminal.picture()
      await program.agent?.watcher.settled()
      requireUnused()
      if (!program.agent?.watcher.isAtRest || this.#isEnding) throw this.stirredError()
      this.fallAsleep(choices?.now, async () => {
        await program.endForSleep(picture)
        await this.#memory.saveNow()
        return choices?.later()
      })
    })
  }

  async flush(): Promise<void> {
    await Promise.all([this.#program.agent?.identity.look(), this.#memory.flush()])
  }

  end(): Promise<void> {
    this.stopSaving()
    this.#isEnding = true
    void this.#terminal.note.keep()
    return this.#program.end(this.#memory.end())
  }

  async leave(): Promise<void> {
    const typed = Promise.all([this.#scope.withKeyboard(() => undefined), this.untilFallenAsleep()])
    await Promise.race([typed, sleep(FINISH_TYPING_MS, undefined, { ref: false })])
    await this.flush()
    void this.#terminal.note.keep()
    this.#terminal.letGo()
    await this.end()
  }

  async lose(): Promise<void> {
    this.#terminal.letGo()
    const ended = Promise.all([this.#program.typedAgents?.endFrontJob(), this.end()])
    this.markLost()
    await ended
  }

  async close(isSwitching?: boolean): Promise<void> {
    const { records, savedScreens } = this.#services
    this.markClosed(isSwitching)
    await this.end()
    this.#terminal.close()
    const stillNeeded = (): string[] => [...records.panes.all().map(({ id }) => id), ...closedPaneIds(records)]
    await savedScreens.keepOnly(stillNeeded).catch((error: unknown) => logError('removing old screens', error))
  }

  submit(submission: Submission, signal: AbortSignal): Promise<void> {
    return this.whileInUse(() => submit({ ...this.#scope, program: this.#program }, submission, signal))
  }

  submitFirstPrompt(text: string): void {
    const { records, naming } = this.#services
    deliverFirstPrompt(this, text)
      .then((isTaken) => {
        // An agent that is followed gives its first prompt through its own store.
        const isNews = isTaken && !this.#program.agent?.identity.hasSpoken && !isAgentCommand(text)
        const handle = isNews ? records.panes.find(this.paneId)?.handle : undefined
        if (handle !== undefined) naming.generation.request(handle, text)
      })
      .catch((error: unknown) => logError('asking for a title', error))
  }

  async sendKeys(keys: string, wasAsleep: boolean, signal: AbortSignal): Promise<void> {
    const terminal = this.#terminal
    const isThere = (state: PaneState): boolean =>
      state !== 'starting' || (!wasAsleep && !this.now.sleep && terminal.process !== undefined)
    await this.untilState(isThere, signal)
    await terminal.host.requireRoomFor(terminal.id, keys)
    if (!terminal.process) throw this.endedError()
    await terminal.press(keys, 'script')
    if (terminal.isLetGo) throw cutOffError(this.paneId)
  }

  answer(given: GivenAnswer): Promise<void> {
    return answer({ ...this.#scope, program: this.#program }, given)
  }

  interrupt(signal: AbortSignal): Promise<void> {
    return interrupt({ ...this.#scope, program: this.#program }, signal)
  }

  /** See the operation `announceAgent`. */
  async announceAgent(typed: InputOf<'announceAgent'>, signal: AbortSignal): Promise<OutputOf<'announceAgent'>> {
    const { home, settings } = this.#services
    return {
      launch: await this.#program.typedAgents?.admit(
        home,
        settings.read(),
        await this.#services.mcpPort(),
        typed,
        signal,
      ),
    }
  }

  async text(lines?: number): Promise<string> {
    if (this.isFallingAsleep) await this.untilFallenAsleep()
    return (await this.#terminal.capture(lines)).text
  }

  attach(send: (event: ScreenEvent) => void): Attachment {
    const attachment = this.#terminal.attach(send)
    const press: Attachment['press'] = (keys, encoding) => {
      if (!this.#heldKeys?.take(keys, encoding)) attachment.press(keys, encoding)
    }
    return { ...attachment, press }
  }

  busyWith(): Promise<string | undefined> {
    return busyWith(this.#scope)
  }

  async hasUnsavedDraft(): Promise<boolean> {
    const [terminal, screen] = [this.#terminal, this.#program.agent?.watcher.screen]
    const mayHaveOne = terminal.drafts.typist !== undefined || terminal.drafts.mayBeRestored(screen)
    if (!terminal.process || !mayHaveOne || this.now.state === 'blocked') return false
    return screen?.showsDraft(await terminal.inputArea()) ?? true
  }

  folder(): Promise<string | undefined> {
    return this.#terminal.folder()
  }

  #note(): TerminalNote {
    const { paneId, kept: status } = this
    const [drafts, program] = [this.#terminal.drafts.memory, this.#program.memory]
    const [isEnding, sleepingEnv] = [this.#isEnding || this.isFallingAsleep, this.now.sleep && this.callerEnv]
    return { format: NOTE_FORMAT, version, paneId, isEnding, status, drafts, program, sleepingEnv }
  }
}
