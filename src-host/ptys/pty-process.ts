import { spawn, type IPty } from 'node-pty'
import { setTimeout as sleep } from 'node:timers/promises'
import { endTree, HANG_UP_GRACE_MS, hangUp, isAlive } from '../../src-shared/node/signals.ts'
import type { Size } from '../../src-shared/protocol.ts'
import type { Command, Exit } from '../host.ts'
import type { Screen } from '../screens/screen.ts'
import { conptyExit } from './conpty.ts'
import { requireLinesFit } from './line-limit.ts'
import { deviceOf, PtyInput, readToTheEnd } from './pty-streams.ts'

/** Unparsed output at which reading stops, so that a flood waits in the kernel, where Ctrl+C can drop it. */
const PAUSE_BACKLOG = 128 * 1024

/**
 * For this long after a key, the floods of other terminals are read at this pace. A key and its echo cross four processes,
 * and with every core busy each would wait for its turn.
 */
const WHILE_TYPING = { forMs: 250, charactersPerMs: 1000 }

const lastKey = { pid: 0, at: -Infinity }

/** A program on a PTY, joined to a screen. */
export class PtyProcess {
  /** Settles once the last output has been parsed. */
  readonly exited: Promise<Exit>
  lastOutputAt = performance.now()
  readonly #pty: IPty
  readonly #input: PtyInput
  readonly #screen: Screen
  #isPaused = false
  #givingWay: NodeJS.Timeout | undefined
  #gone = false

  constructor({ file, args, isVerbatim, cwd, env }: Command, screen: Screen) {
    this.#pty = spawn(file, isVerbatim ? args.join(' ') : args, {
      ...screen.size,
      cwd,
      env,
      name: env['TERM'],
      // The ConPTY that comes with Windows redraws output, and loses or reorders sequences that it does not know.
      useConptyDll: true,
    })
    this.#input = new PtyInput(this.#pty)
    this.#screen = screen
    readToTheEnd(this.#pty, this.#onOutput)
    screen.on('reply', this.#reply).on('resize', this.#resize).on('parsed', this.#onParsed)
    this.exited = new Promise((resolve) => {
      const onExit = ({ exitCode, signal = 0 }: { exitCode: number; signal?: number }): void => {
        this.#gone = true
        screen.off('reply', this.#reply).off('resize', this.#resize).off('parsed', this.#onParsed)
        void screen.capture(1).then(() => resolve({ code: signal ? 128 + signal : exitCode, signalled: signal > 0 }))
      }
      if (process.platform === 'win32') void conptyExit(this.#pty).then(onExit)
      else this.#pty.onExit(onExit)
    })
  }

  /** On Windows it is 0 for a moment, until the console is ready. */
  get pid(): number {
    return this.#pty.pid
  }

  /** The program that has the keyboard. */
  get foreground(): string {
    return this.#pty.process
  }

  /** Throws if the terminal, as the program has it now, would cut a line of this text. */
  async requireRoomFor(text: string): Promise<void> {
    if (!this.#gone) await requireLinesFit(deviceOf(this.#pty), text)
  }

  /** Hangs up on its group and on `others`, and kills what ignores that. Windows can only kill, and takes each with its tree. */
  async end(others: number[]): Promise<void> {
    if (process.platform === 'win32') {
      if (!this.#gone) await Promise.all(others.filter((pid) => pid > 0).map((pid) => endTree(pid, 'SIGKILL')))
      if (!this.#gone) this.#pty.kill()
    } else {
      await hangUp(() => [...(this.#gone ? [] : [-this.pid]), ...others.filter(isAlive)])
    }
    // A process stuck in the kernel, or owned by another user, must not hold up the core.
    await Promise.race([this.exited, sleep(HANG_UP_GRACE_MS, undefined, { ref: false })])
  }

  write(data: string | Buffer): void {
    if (this.#gone) return
    Object.assign(lastKey, { pid: this.pid, at: performance.now() })
    this.#input.write(data)
  }

  readonly #onOutput = (data: string): void => {
    this.lastOutputAt = performance.now()
    this.#screen.write(data)
    if (this.#screen.backlog > PAUSE_BACKLOG) this.#pause()
    const waitMs = Math.floor(data.length / WHILE_TYPING.charactersPerMs)
    if (waitMs === 0 || lastKey.pid === this.pid || this.lastOutputAt - lastKey.at > WHILE_TYPING.forMs) return
    this.#pause()
    this.#givingWay ??= setTimeout(() => {
      this.#givingWay = undefined
      this.#onParsed()
    }, waitMs)
  }

  readonly #reply = (data: string): void => {
    if (!this.#input.isClogged) this.#input.write(data)
  }

  readonly #resize = ({ cols, rows }: Size): void => {
    try {
      this.#pty.resize(cols, rows)
    } catch {
      // The PTY closes a moment before its exit is reported.
    }
  }

  readonly #onParsed = (): void => {
    if (this.#screen.backlog <= PAUSE_BACKLOG / 2 && !this.#givingWay) this.#resume()
  }

  #pause(): void {
    if (this.#isPaused) return
    this.#isPaused = true
    this.#pty.pause()
  }

  #resume(): void {
    if (!this.#isPaused) return
    this.#isPaused = false
    this.#pty.resume()
  }
}
