import { spawn, type ChildProcess, type ChildProcessWithoutNullStreams } from 'node:child_process'
import { once } from 'node:events'
import { setTimeout as sleep } from 'node:timers/promises'
import { constants } from 'node:os'
import { LineReader } from '../../src-shared/node/line-reader.ts'
import { endTree, HANG_UP_GRACE_MS, hangUp, isAlive, signalIfAlive } from '../../src-shared/node/signals.ts'
import { MAX_PIPED_LINE_BYTES, type Command, type Exit } from '../host.ts'
import type { Screen } from '../screens/screen.ts'

/** What it started may keep its pipes open, so its last output is waited for only this long. */
const EXIT_DRAIN_MS = 500
/** With this much of stderr unparsed, more is dropped. Only its last words matter. */
const MAX_BACKLOG = 1024 * 1024

const isWindows = process.platform === 'win32'

/** The kernel hangs up on a PTY's processes when its holder dies. This does so for a pipe's. Windows does it by itself. */
function hangUpWithThisProcess(group: number): ChildProcess {
  const script = 'read line; kill -HUP -$0; sleep 3; kill -KILL -$0'
  const watcher = spawn('/bin/sh', ['-c', script, String(group)], {
    cwd: '/',
    detached: true,
    stdio: ['pipe', 'ignore', 'ignore'],
  })
  return watcher.on('error', () => undefined)
}

/** A program on pipes. Its stdout is read as lines, and its stderr is drawn on a screen. */
export class PipedProcess {
  /** Settles once its last line has been given out. */
  readonly exited: Promise<Exit>
  /** Rejects if the program could not be started, which is when `pid` is 0. */
  readonly started: Promise<unknown>
  readonly foreground: string
  lastOutputAt = performance.now()
  readonly #child: ChildProcessWithoutNullStreams
  #gone = false

  constructor({ file, args, isVerbatim, cwd, env }: Command, screen: Screen, onLine: (line: string) => void) {
    const options = { cwd, env, detached: !isWindows, windowsHide: true, windowsVerbatimArguments: isVerbatim }
    const child = (this.#child = spawn(file, args, options))
    const watcher = child.pid !== undefined && !isWindows ? hangUpWithThisProcess(child.pid) : undefined
    const reader = new LineReader(MAX_PIPED_LINE_BYTES)
    this.foreground = file
    this.started = once(child, 'spawn')
    child.stdin.on('error', () => undefined)
    child.stdout.on('data', (chunk: Buffer) => {
      this.lastOutputAt = performance.now()
      for (const line of reader.read(chunk)) if (line) onLine(line)
    })
    child.stderr.setEncoding('utf8').on('data', (text: string) => {
      if (screen.backlog < MAX_BACKLOG) screen.write(text.replace(/\r?\n/g, '\r\n'))
    })
    const closed = new Promise((resolve) => child.once('close', resolve))
    this.exited = new Promise((resolve) => {
      const onExit = async (code: number | null, signal: NodeJS.Signals | null): Promise<void> => {
        this.#gone = true
        // As the kernel does on a PTY. If this was only a wrapper, the agent behind it would go on writing.
        if (watcher) signalIfAlive(-this.pid, 'SIGHUP')
        watcher?.kill('SIGKILL')
        await Promise.race([closed, sleep(EXIT_DRAIN_MS, undefined, { ref: false })])
        for (const stream of [child.stdin, child.stdout, child.stderr]) stream.destroy()
        await screen.capture(1)
        resolve({ code: signal ? 128 + constants.signals[signal] : (code ?? 0), signalled: signal !== null })
      }
      child.once('exit', (code, signal) => void onExit(code, signal))
    })
  }

  get pid(): number {
    return this.#child.pid ?? 0
  }

  /** A pipe cuts no line. */
  async requireRoomFor(): Promise<void> {}

  /** As `PtyProcess.end`. */
  async end(others: number[]): Promise<void> {
    if (!isWindows) await hangUp(() => [...(this.#gone ? [] : [-this.pid]), ...others.filter(isAlive)])
    else if (!this.#gone) await endTree(this.pid, 'SIGKILL')
    await Promise.race([this.exited, sleep(HANG_UP_GRACE_MS, undefined, { ref: false })])
  }

  write(data: string | Buffer): void {
    if (!this.#gone) this.#child.stdin.write(data)
  }
}
