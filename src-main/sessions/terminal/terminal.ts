import { EventEmitter } from 'node:events'
import type {
  Activity,
  Capture,
  Command,
  Exit,
  HeldTerminal,
  Host,
  InputArea,
  TerminalEvent,
} from '../../../src-host/host.ts'
import type { ScreenEvent, Size } from '../../../src-shared/protocol.ts'
import type { Attachment } from '../../panes/session.ts'
import { newSecret } from '../../system/ids.ts'
import { invocationFor } from '../../system/programs.ts'
import { HOOK_NAME } from '../launch/shell-hooks.ts'
import { Drafts, type Typist } from './drafts.ts'
import { withoutPassiveReports } from './keys.ts'
import { NoteKeeper } from './note-keeper.ts'
import type { SavedScreens } from './saved-screens.ts'

/** Until a window fits the pane to itself. */
const INITIAL_SIZE: Size = { cols: 120, rows: 36 }
const FULL_RESET = '\x1bc'
const NO_TERMINAL = { id: '', unsubscribe: () => undefined }

export interface TerminalProcess {
  readonly cwd: string
  /** Settles once its last output has been drawn. */
  readonly exited: Promise<Exit>
  /** 0 until the host has said. */
  readonly pid: number
  readonly lastInputAt?: number
}

interface TerminalEvents {
  started: []
  drawn: []
  resized: []
  title: [title: string]
  status: [report: string]
  line: [line: string]
  /** A person's, or those of a script that acts for one. */
  keys: [keys: string]
}

/** The core's side of one pane's terminal in the host. That is opened when it is first needed, with the screen that was saved. */
export class Terminal extends EventEmitter<TerminalEvents> {
  readonly host: Host
  readonly drafts = new Drafts()
  readonly note: NoteKeeper
  readonly #paneId: string
  readonly #savedScreens: SavedScreens
  /** Its id is not the pane's, since a pane that is reopened at once may still have its last terminal. */
  #opened: { id: string; unsubscribe: () => void } | undefined
  #size = INITIAL_SIZE
  #process: (TerminalProcess & { pid: number; lastInputAt?: number; onExit: (exit: Exit) => void }) | undefined
  #isSpawning = false

  /** `describe` gives the note that the host keeps for the next core. */
  constructor(host: Host, paneId: string, savedScreens: SavedScreens, describe: () => unknown) {
    super()
    this.setMaxListeners(0)
    this.host = host
    this.#paneId = paneId
    this.#savedScreens = savedScreens
    this.note = new NoteKeeper(describe, (note) => host.keep(this.id, note))
  }

  /** For a call to `host`. */
  get id(): string {
    if (this.#opened) return this.#opened.id
    const id = newSecret()
    const { text, ...size } = this.#savedScreens.load(this.#paneId) ?? { ...INITIAL_SIZE, text: '' }
    this.#size = size
    this.host.open(id, size)
    this.#opened = { id, unsubscribe: this.host.subscribe(id, (event) => this.receive(event)) }
    if (text !== '') this.host.print(id, text)
    return id
  }

  get size(): Size {
    return this.#size
  }

  /** From `spawn` until `release`, so that a pane is never seen without its process before its state has said why. */
  get process(): TerminalProcess | undefined {
    return this.#process
  }

  /** As scripts are told it: not before `spawn` resolves, when the pane's state changes too. */
  get shownPid(): number | undefined {
    return (!this.#isSpawning && this.#process?.pid) || undefined
  }

  /** It has been closed, left to the next core or lost, so the host's answers about it are empty. */
  get isLetGo(): boolean {
    return this.#opened === NO_TERMINAL
  }

  /** Blanks the screen for the next program, which starts under this text. */
  reset(textAbove: string = ''): void {
    this.host.print(this.id, FULL_RESET + textAbove)
  }

  /** `process` is set at once. It rejects if the program cannot be started. */
  async spawn({ file, args, cwd, env, isPiped }: Command): Promise<TerminalProcess> {
    const process = this.#expectProcess(cwd, 0)
    this.drafts.clear()
    const command = { ...invocationFor(file, args, env), cwd, env, isPiped }
    this.#isSpawning = true
    await this.note.begin((note) => this.host.spawn(this.id, command, note)).finally(() => (this.#isSpawning = false))
    this.emit('started')
    return process
  }

  /** Takes the terminal of an earlier core. `cwd` is given if that had a process. Its events wait for `follow`. */
  adopt({ id, size, pid = 0 }: HeldTerminal, cwd: string | undefined): void {
    this.#opened = { id, unsubscribe: () => undefined }
    this.#size = size
    if (cwd !== undefined) this.#expectProcess(cwd, pid)
  }

  /** Once what it missed has been received. */
  async follow(): Promise<void> {
    if (this.isLetGo) return
    const { id } = this
    const noted = this.note.begin()
    this.#opened = { id, unsubscribe: this.host.subscribe(id, (event) => this.receive(event)) }
    await noted
  }

  release(): void {
    this.#process = undefined
  }

  /** Keys as they come, which may leave a draft. Resolves once the program has been given them. */
  async press(input: string, typist: Typist, encoding?: 'latin1'): Promise<void> {
    if (!this.#process) return
    const [written, hadDraft] = [this.type(input, encoding), this.drafts.typist !== undefined]
    this.drafts.note(input, typist, written)
    if (!hadDraft) this.note.keepSoon()
    this.note.keepAfterKeys()
    await written
  }

  /** Answers with the program that had the keyboard. */
  type(input: string, encoding?: 'latin1'): Promise<string> {
    if (this.#process) this.#process.lastInputAt = performance.now()
    const keys = withoutPassiveReports(input)
    if (keys !== '') this.emit('keys', keys)
    return this.host.write(this.id, input, encoding)
  }

  attach(send: (event: ScreenEvent) => void, takesKeys: () => boolean = () => true): Attachment {
    const view = this.host.attach(this.id, send)
    return {
      drawn: (length) => view.drawn(length),
      fit: (size) => view.fit(size),
      detach: () => view.detach(),
      press: (keys, encoding) => void (takesKeys() && this.press(keys, 'person', encoding)),
    }
  }

  /** Where its process is now, if the system says. */
  async folder(): Promise<string | undefined> {
    return this.#process && this.host.folder(this.id)
  }

  capture(lines?: number): Promise<Capture> {
    return this.host.capture(this.id, lines)
  }

  /** What draws the screen as it is now, with its scrollback and modes. */
  async picture(): Promise<string> {
    let picture = ''
    const view = this.host.attach(this.id, (event) => {
      if (event.type === 'output') picture += event.data
      if (event.type === 'snapshot') picture = event.data
    })
    // An answer comes after the snapshot, and after any frame that goes before that.
    await this.capture(1)
    view.detach()
    return picture
  }

  inputArea(): Promise<InputArea> {
    return this.host.inputArea(this.id)
  }

  activity(): Promise<Activity | undefined> {
    return this.host.activity(this.id)
  }

  /** See `Host.end`. */
  async end(trees: number[], isShell: boolean): Promise<void> {
    if (this.#opened) await this.host.end(this.#opened.id, trees, isShell)
  }

  close(): void {
    const id = this.#opened?.id
    this.letGo()
    if (id) this.host.close(id)
  }

  /** Nothing reaches it from now on, and a late question does not open another. */
  letGo(): void {
    this.#opened?.unsubscribe()
    this.#opened = NO_TERMINAL
    this.note.stop()
  }

  receive(event: TerminalEvent): void {
    switch (event.type) {
      case 'started':
        if (this.#process) this.#process.pid = event.pid
        return void this.emit('started')
      case 'drawn':
        return void this.emit('drawn')
      case 'resized':
        this.#size = event.size
        return void this.emit('resized')
      case 'title':
        if (!HOOK_NAME.test(event.title)) this.emit('title', event.title)
        return
      case 'status':
        return void this.emit('status', event.report)
      case 'line':
        return void this.emit('line', event.line)
      case 'exited':
        return this.#process?.onExit(event.exit)
    }
  }

  #expectProcess(cwd: string, pid: number): TerminalProcess {
    const { promise: exited, resolve: onExit } = Promise.withResolvers<Exit>()
    this.#process = { cwd, exited, onExit, pid }
    return this.#process
  }
}
