import { EventEmitter } from 'node:events'
import type { Activity, Capture, Command, Exit, Host, InputArea, TerminalEvent } from '../../../src-host/host.ts'
import type { Size } from '../../../src-shared/protocol.ts'
import { newSecret } from '../../system/ids.ts'
import { invocationFor } from '../../system/programs.ts'
import { HOOK_NAME } from '../launch/shell-hooks.ts'
import { Drafts, type Typist } from './drafts.ts'
import { withoutPassiveReports } from './keys.ts'
import type { SavedScreens } from './saved-screens.ts'

/** Until a window fits the pane to itself. */
const INITIAL_SIZE: Size = { cols: 120, rows: 36 }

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
  /** A person's, or those of a script that acts for one. */
  keys: [keys: string]
}

/** The core's side of one pane's terminal in the host. That is opened when it is first needed, with the screen that was saved. */
export class Terminal extends EventEmitter<TerminalEvents> {
  readonly host: Host
  readonly drafts = new Drafts()
  readonly #paneId: string
  readonly #savedScreens: SavedScreens
  /** Its id is not the pane's, since a pane that is reopened at once may still have its last terminal. */
  #opened: { id: string; unsubscribe: () => void } | undefined
  #size = INITIAL_SIZE
  #process: (TerminalProcess & { pid: number; lastInputAt?: number; onExit: (exit: Exit) => void }) | undefined

  constructor(host: Host, paneId: string, savedScreens: SavedScreens) {
    super()
    this.setMaxListeners(0)
    this.host = host
    this.#paneId = paneId
    this.#savedScreens = savedScreens
  }

  /** For a call to `host`. */
  get id(): string {
    if (this.#opened) return this.#opened.id
    const id = newSecret()
    const { text, ...size } = this.#savedScreens.load(this.#paneId) ?? { ...INITIAL_SIZE, text: '' }
    this.#size = size
    this.host.open(id, size)
    this.#opened = { id, unsubscribe: this.host.subscribe(id, (event) => this.#receive(event)) }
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

  /** `process` is set at once. It rejects if the program cannot be started. */
  async spawn({ file, args, cwd, env }: Command): Promise<TerminalProcess> {
    const { promise: exited, resolve: onExit } = Promise.withResolvers<Exit>()
    const process = (this.#process = { cwd, exited, onExit, pid: 0 })
    this.drafts.clear()
    await this.host.spawn(this.id, { ...invocationFor(file, args, env), cwd, env }, { paneId: this.#paneId })
    return process
  }

  release(): void {
    this.#process = undefined
  }

  /** Keys as they come, which may leave a draft. */
  press(input: string, typist: Typist, encoding?: 'latin1'): void {
    if (this.#process) this.drafts.note(input, typist, this.type(input, encoding))
  }

  /** Answers with the program that had the keyboard. */
  type(input: string, encoding?: 'latin1'): Promise<string> {
    if (this.#process) this.#process.lastInputAt = performance.now()
    const keys = withoutPassiveReports(input)
    if (keys !== '') this.emit('keys', keys)
    return this.host.write(this.id, input, encoding)
  }

  capture(lines?: number): Promise<Capture> {
    return this.host.capture(this.id, lines)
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
    // One that was never opened must not be opened by a late question.
    this.#opened ??= { id: '', unsubscribe: () => undefined }
    this.#opened.unsubscribe()
    this.host.close(this.#opened.id)
  }

  #receive(event: TerminalEvent): void {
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
      case 'exited':
        return this.#process?.onExit(event.exit)
    }
  }
}
