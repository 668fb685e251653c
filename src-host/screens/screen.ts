import { EventEmitter } from 'node:events'
import type { Size, Snapshot } from '../../src-shared/protocol.ts'
import type { Capture, InputArea } from '../host.ts'
import type { EmulatorEvent } from './emulator.ts'
import type { EmulatorCalls } from './emulators.ts'

interface ScreenEvents {
  /** Before it is parsed, so that an echo does not wait for the emulator. */
  output: [data: string]
  resize: [size: Size]
  parsed: []
  reply: [data: string]
  title: [title: string]
  status: [report: string]
  close: []
}

/** Output is gathered up to this while the emulator is busy, since a PTY gives little at a read and a message is dear. */
const BATCH_LENGTH = 32 * 1024

export const NO_CAPTURE: Capture = { text: '', bracketedPaste: false }
export const NO_INPUT_AREA: InputArea = { rows: [], row: 0, column: 0, hasStyles: false }

/** The main thread's handle on one terminal's emulator. It outlives the terminal's processes. */
export class Screen extends EventEmitter<ScreenEvents> {
  size: Size
  /** Characters written and not yet parsed. */
  backlog = 0
  /** All that has ever been written, which says whether a snapshot may be slow. */
  written = 0
  readonly #id: number
  readonly #emulators: EmulatorCalls
  #unsent = ''
  #isClosed = false

  constructor(id: number, size: Size, emulators: EmulatorCalls) {
    super()
    this.setMaxListeners(0)
    this.size = size
    this.#id = id
    this.#emulators = emulators
    this.open()
  }

  /** Called again for a new thread, where the screen starts blank. */
  open(): void {
    this.#emulators.open(this.#id, this.size).catch(() => undefined)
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
    void this.#call(() => this.#emulators.resize(this.#id, this.size), undefined)
    this.emit('resize', this.size)
  }

  /** The screen after all that has been written so far, and nothing later. */
  snapshot(): Promise<Snapshot> {
    return this.#call(() => this.#emulators.snapshot(this.#id), { ...this.size, data: '' })
  }

  frame(): Promise<Snapshot> {
    return this.#call(() => this.#emulators.frame(this.#id), { ...this.size, data: '' })
  }

  capture(lines?: number): Promise<Capture> {
    return this.#call(() => this.#emulators.capture(this.#id, lines), NO_CAPTURE)
  }

  lastLines(): Promise<string> {
    return this.#call(() => this.#emulators.lastLines(this.#id), '')
  }

  inputArea(): Promise<InputArea> {
    return this.#call(() => this.#emulators.inputArea(this.#id), NO_INPUT_AREA)
  }

  receive(event: EmulatorEvent): void {
    if (event.type === 'reply') this.emit('reply', event.data)
    else if (event.type === 'status') this.emit('status', event.report)
    else this.emit('title', event.title)
  }

  close(): void {
    void this.#call(() => this.#emulators.close(this.#id), undefined)
    this.#isClosed = true
    this.emit('close')
    this.removeAllListeners()
  }

  #sendOutput(): void {
    const data = this.#unsent
    if (data === '') return
    this.#unsent = ''
    void this.#call(() => this.#emulators.write(this.#id, data), undefined).then(() => {
      this.backlog -= data.length
      if (this.backlog === this.#unsent.length) this.#sendOutput()
      this.emit('parsed')
    })
  }

  /** After the output so far. A call fails only when the thread has died, and that is reported there. */
  #call<T>(call: () => Promise<T>, withNoEmulator: T): Promise<T> {
    if (this.#isClosed) return Promise.resolve(withNoEmulator)
    this.#sendOutput()
    return call().catch(() => withNoEmulator)
  }
}
