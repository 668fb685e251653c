import { setImmediate as nextTurn } from 'node:timers/promises'
import pLimit, { type LimitFunction } from 'p-limit'
import type { Size, Snapshot } from '../../src-shared/protocol.ts'
import type { Capture, InputArea, ScreenOptions } from '../host.ts'
import { Emulator, type EmulatorEvent } from './emulator.ts'

/** A sequence of a few characters can cost a whole screen's work, so no more than this is parsed at a time. */
const PIECE_LENGTH = 1024
/** Ordinary output gets through many pieces in this. */
const TURN_MS = 2

/** In pieces that split no character. */
function* writing(emulator: Emulator, data: string): Generator<void> {
  for (let start = 0, end = 0; start < data.length; start = end) {
    end = start + PIECE_LENGTH
    if ((data.codePointAt(end - 1) ?? 0) > 0xffff) end++
    yield emulator.write(data.slice(start, end))
  }
}

async function takingTurns(steps: Iterable<void>): Promise<void> {
  let turnEndsAt = performance.now() + TURN_MS
  for (const _ of steps) {
    if (performance.now() < turnEndsAt) continue
    await nextTurn()
    turnEndsAt = performance.now() + TURN_MS
  }
}

export interface EmulatorListener {
  report(screen: number, event: EmulatorEvent): void
}

/** Every screen's emulator. Each screen's calls run in order, and the screens take turns, so that a flood holds up no other. */
export class Emulators {
  readonly #screens = new Map<number, { emulator: Emulator; queue: LimitFunction }>()
  readonly #listener: EmulatorListener
  readonly #onClose: (() => void) | undefined
  #options: ScreenOptions

  constructor(options: ScreenOptions, listener: EmulatorListener, onClose?: () => void) {
    this.#options = options
    this.#listener = listener
    this.#onClose = onClose
  }

  async configure(options: ScreenOptions): Promise<void> {
    this.#options = options
    for (const { emulator } of this.#screens.values()) emulator.setOptions(options)
  }

  async open(screen: number, size: Size): Promise<void> {
    const emulator = new Emulator(size, this.#options, (event) => this.#listener.report(screen, event))
    this.#screens.set(screen, { emulator, queue: pLimit(1) })
  }

  write(screen: number, data: string): Promise<void> {
    return this.#enqueue(screen, (emulator) => takingTurns(writing(emulator, data)))
  }

  /** Of every screen, one after another. */
  async compress(): Promise<void> {
    for (const screen of this.#screens.keys())
      await this.#enqueue(screen, (emulator) => takingTurns(emulator.compress()))
  }

  resize(screen: number, size: Size): Promise<void> {
    return this.#enqueue(screen, (emulator) => emulator.resize(size))
  }

  /** It can be slow, so the answers before it are sent first. */
  snapshot(screen: number): Promise<Snapshot> {
    return this.#enqueue(screen, (emulator) => nextTurn().then(() => emulator.snapshot()))
  }

  frame(screen: number): Promise<Snapshot> {
    return this.#enqueue(screen, (emulator) => emulator.frame())
  }

  capture(screen: number, lines?: number): Promise<Capture> {
    return this.#enqueue(screen, (emulator) => emulator.capture(lines))
  }

  lastLines(screen: number): Promise<string> {
    return this.#enqueue(screen, (emulator) => emulator.lastLines())
  }

  inputArea(screen: number): Promise<InputArea> {
    return this.#enqueue(screen, (emulator) => emulator.inputArea())
  }

  close(screen: number): Promise<void> {
    return this.#enqueue(screen, (emulator) => {
      this.#screens.delete(screen)
      emulator.dispose()
      this.#onClose?.()
    })
  }

  #enqueue<T>(screen: number, work: (emulator: Emulator) => T | Promise<T>): Promise<T> {
    const held = this.#screens.get(screen)
    if (!held) throw new Error(`Screen ${screen} is not open.`)
    return held.queue(work, held.emulator)
  }
}

export type EmulatorCalls = Pick<Emulators, keyof Emulators>
