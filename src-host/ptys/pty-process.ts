import { spawn, type IPty } from 'node-pty'
import { EventEmitter } from 'node:events'
import { setTimeout as sleep } from 'node:timers/promises'
import { withoutPassiveReports } from '../../src-main/sessions/terminal/keys.ts'
import { invocationFor } from '../../src-main/system/programs.ts'
import { endTree, HANG_UP_GRACE_MS, hangUp, isAlive } from '../../src-shared/node/signals.ts'
import type { Size } from '../../src-shared/protocol.ts'
import { foregroundJob } from '../processes/foreground-job.ts'
import { listProcesses, withDescendants } from '../processes/process-list.ts'
import type { Screen } from '../screens/screen.ts'
import { conptyExit } from './conpty.ts'
import { requireLinesFit } from './line-limit.ts'
import { deviceOf, PtyInput, readToTheEnd } from './pty-streams.ts'

/** Unparsed output at which reading stops, so that a flood waits in the kernel, where Ctrl+C can drop it. */
const PAUSE_BACKLOG = 128 * 1024

export interface Command {
  file: string
  args: string[]
  cwd: string
  env: Record<string, string>
}

export interface Exit {
  /** 128 plus the signal's number when one ended it, as a shell reports it. */
  code: number
  signalled: boolean
}

/** A program on a PTY, joined to a screen. */
export class PtyProcess extends EventEmitter<{ key: [keys: string] }> {
  readonly cwd: string
  /** Settles once the last output has been parsed. */
  readonly exited: Promise<Exit>
  lastOutputAt = performance.now()
  lastInputAt: number | undefined
  readonly #pty: IPty
  readonly #input: PtyInput
  readonly #screen: Screen
  #isPaused = false
  #gone = false

  constructor({ file, args, cwd, env }: Command, screen: Screen) {
    super()
    this.cwd = cwd
    const run = invocationFor(file, args, env)
    this.#pty = spawn(run.file, run.isVerbatim ? run.args.join(' ') : run.args, {
      ...screen.size,
      cwd,
      env,
      name: env['TERM'],
      // The ConPTY that comes with Windows redraws output, and loses or reorders sequences that it does not know.
      useConptyDll: true,
    })
    this.#input = new PtyInput(this.#pty)
    this.#screen = screen
    readToTheEnd(this.#pty, (data) => {
      this.lastOutputAt = performance.now()
      screen.write(data)
      if (screen.backlog > PAUSE_BACKLOG) this.#pause()
    })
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

  /** Input from a person, or from a script that acts for one. */
  type(data: string | Buffer): void {
    this.lastInputAt = performance.now()
    const keys = withoutPassiveReports(data.toString())
    if (keys !== '') this.emit('key', keys)
    this.write(data)
  }

  /** Throws if the terminal, as the program has it now, would cut a line of this text. */
  async requireRoomFor(text: string): Promise<void> {
    if (!this.#gone) await requireLinesFit(deviceOf(this.#pty), text)
  }

  /**
   * Hangs up as a terminal does, and kills what ignores that. The job in front is ended whole, and so is each of `agents`,
   * in front or not. What the user detached from a shell runs on.
   */
  async end(agents: number[], isShell: boolean = false): Promise<void> {
    if (this.#gone) return
    if (process.platform === 'win32') {
      await Promise.all(agents.filter((pid) => pid > 0).map((pid) => endTree(pid, 'SIGKILL')))
      if (!this.#gone) this.#pty.kill()
    } else {
      const [all, job] = await Promise.all([agents.length > 0 ? listProcesses() : [], foregroundJob(this.pid, isShell)])
      const trees = withDescendants(all, ({ pid }) => agents.includes(pid)).map(({ pid }) => pid)
      const helpers = [...new Set([...trees, ...job])].filter((pid) => pid !== this.pid)
      const leader = (): number[] => (this.#gone ? [] : [-this.pid])
      await hangUp(() => [...leader(), ...helpers.filter(isAlive)])
    }
    // A process stuck in the kernel, or owned by another user, must not hold up the core.
    await Promise.race([this.exited, sleep(HANG_UP_GRACE_MS, undefined, { ref: false })])
  }

  /** Input from Callsign itself. */
  write(data: string | Buffer): void {
    if (!this.#gone) this.#input.write(data)
  }

  readonly #reply = (data: string): void => {
    if (!this.#input.isClogged) this.write(data)
  }

  readonly #resize = ({ cols, rows }: Size): void => {
    try {
      this.#pty.resize(cols, rows)
    } catch {
      // The PTY closes a moment before its exit is reported.
    }
  }

  readonly #onParsed = (): void => {
    if (this.#screen.backlog <= PAUSE_BACKLOG / 2) this.#resume()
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
