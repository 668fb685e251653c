import { EventEmitter } from 'node:events'
import { HOOK_NAME } from '../../src-main/sessions/launch/shell-hooks.ts'
import type { Size, Snapshot } from '../../src-shared/protocol.ts'
import type { InputArea } from '../host.ts'
import type { Capture } from './emulator.ts'
import type { Answer, ScreenCommand, ScreenReport } from './screen-messages.ts'

interface ScreenEvents {
  /** Before it is parsed, so that an echo does not wait for the emulator. */
  output: [data: string]
  resize: [size: Size]
  parsed: []
  reply: [data: string]
  title: [title: string]
  status: [report: string]
}

/** Output is gathered up to this while the emulator is busy, since a PTY gives little at a read and a message is dear. */
const BATCH_LENGTH = 32 * 1024

/** The main thread's handle on one pane's emulator. It outlives the pane's processes. */
export class Screen extends EventEmitter<ScreenEvents> {
  size: Size
  /** Characters written and not yet parsed. */
  backlog = 0
  /** All that has ever been written, which says whether a snapshot may be slow. */
  written = 0
  #unsent = ''
  readonly #toWorker: (command: ScreenCommand) => void
  readonly #waiting: ((answer?: Answer) => void)[] = []
  #disposed = false

  constructor(size: Size, post: (command: ScreenCommand) => void) {
    super()
    this.setMaxListeners(0)
    this.size = size
    this.#toWorker = post
    post({ type: 'create', size })
  }

  write(data: string): void {
    this.emit('output', data)
    this.written += data.length
    this.backlog += data.length
    this.#unsent += data
    if (this.backlog === data.length || this.#unsent.length >= BATCH_LENGTH) this.#sendOutput()
  }

  resize({ cols, rows }: Size): void {
    if (cols === this.size.cols && rows === this.size.rows) return
    this.size = { cols, rows }
    this.#post({ type: 'resize', size: this.size })
    this.emit('resize', this.size)
  }

  /** The screen after all that has been written so far, and nothing later. */
  snapshot(): Promise<Snapshot> {
    return this.#ask({ type: 'snapshot' }, { ...this.size, data: '' })
  }

  frame(): Promise<Snapshot> {
    return this.#ask({ type: 'frame' }, { ...this.size, data: '' })
  }

  capture(lines?: number): Promise<Capture> {
    return this.#ask({ type: 'capture', lines }, { text: '', bracketedPaste: false })
  }

  lastLines(): Promise<string> {
    return this.#ask<string>({ type: 'lastLines' }, '')
  }

  inputArea(): Promise<InputArea> {
    return this.#ask<InputArea>({ type: 'inputArea' }, { rows: [], row: 0, column: 0, hasStyles: false })
  }

  receive(report: ScreenReport): void {
    switch (report.type) {
      case 'answer':
        this.#waiting.shift()?.(report.answer)
        break
      case 'parsed':
        this.backlog -= report.length
        if (this.backlog === this.#unsent.length) this.#sendOutput()
        this.emit('parsed')
        break
      case 'reply':
        this.emit('reply', report.data)
        break
      case 'title':
        if (!HOOK_NAME.test(report.title)) this.emit('title', report.title)
        break
      case 'status':
        this.emit('status', report.report)
    }
  }

  /** In a new worker, which has none of the old one's text or questions. */
  recreate(): void {
    this.#toWorker({ type: 'create', size: this.size })
    for (const resolve of this.#waiting.splice(0)) resolve()
    this.receive({ type: 'parsed', length: this.backlog - this.#unsent.length })
  }

  dispose(): void {
    this.#disposed = true
    this.#post({ type: 'dispose' })
    for (const resolve of this.#waiting.splice(0)) resolve()
    this.removeAllListeners()
  }

  #sendOutput(): void {
    if (this.#unsent !== '') this.#toWorker({ type: 'write', data: this.#unsent })
    this.#unsent = ''
  }

  #post(command: ScreenCommand): void {
    this.#sendOutput()
    this.#toWorker(command)
  }

  #ask<T extends Answer>(command: ScreenCommand, withNoScreen: T): Promise<T> {
    if (this.#disposed) return Promise.resolve(withNoScreen)
    return new Promise((resolve) => {
      this.#waiting.push((answer) => resolve((answer ?? withNoScreen) as T))
      this.#post(command)
    })
  }
}
