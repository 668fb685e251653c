import { EventEmitter } from 'node:events'
import { hangUp, isAlive, signalIfAlive } from '../src-shared/node/signals.ts'
import type { ScreenEvent, Size } from '../src-shared/protocol.ts'
import {
  type Activity,
  type Capture,
  type Command,
  type Exit,
  type HeldTerminal,
  type Host,
  type InputArea,
  type JobPlace,
  type ScreenOptions,
  type TerminalEvent,
  type TerminalJobs,
  type View,
} from './host.ts'
import { Descendants } from './processes/descendants.ts'
import { folderOf } from './processes/folder.ts'
import { jobsOn, placeOf } from './processes/jobs.ts'
import { listProcesses } from './processes/process-table.ts'
import { PipedProcess } from './ptys/piped-process.ts'
import { PtyProcess } from './ptys/pty-process.ts'
import { ScreenThread, type ScreenThreadOptions } from './screens/screen-thread.ts'
import { NO_CAPTURE, NO_INPUT_AREA, type Screen } from './screens/screen.ts'
import { Viewer } from './screens/viewer.ts'

const NO_VIEW: View = { drawn: () => undefined, fit: () => undefined, detach: () => undefined }

interface Terminal {
  screen: Screen
  events: EventEmitter<{ event: [TerminalEvent] }>
  descendants: Descendants
  process?: PtyProcess | PipedProcess
  exit?: Exit
  note?: unknown
}

/** Holds terminals in this process, be that the core's or a host's own. */
export class InProcessHost implements Host {
  readonly #screens: ScreenThread
  readonly #terminals = new Map<string, Terminal>()

  constructor(options: ScreenThreadOptions) {
    this.#screens = new ScreenThread(options)
  }

  async list(): Promise<HeldTerminal[]> {
    return [...this.#terminals].map(([id, { screen, process, exit, note }]) => {
      return { id, size: screen.size, note, pid: process?.pid, exit, missed: [] }
    })
  }

  configure(options: ScreenOptions): void {
    this.#screens.configure(options)
  }

  shutDown(): Promise<void> {
    return this.#screens.close()
  }

  open(id: string, size: Size): void {
    if (this.#terminals.has(id)) return
    const terminal: Terminal = {
      screen: this.#screens.create(size),
      events: new EventEmitter(),
      descendants: new Descendants(),
    }
    const emit = (event: TerminalEvent): boolean => terminal.events.emit('event', event)
    terminal.screen
      .on('parsed', () => emit({ type: 'drawn' }))
      .on('resize', (resized) => emit({ type: 'resized', size: resized }))
      .on('title', (title) => emit({ type: 'title', title }))
      .on('status', (report) => emit({ type: 'status', report }))
    this.#terminals.set(id, terminal)
  }

  subscribe(id: string, listener: (event: TerminalEvent) => void): () => void {
    const events = this.#terminals.get(id)?.events.on('event', listener)
    return () => events?.off('event', listener)
  }

  async keep(id: string, note: unknown): Promise<void> {
    const terminal = this.#terminals.get(id)
    if (terminal) terminal.note = note
  }

  async spawn(id: string, command: Command, note: unknown): Promise<void> {
    const terminal = this.#terminals.get(id)
    if (!terminal) return
    if (terminal.process) throw new Error('The terminal already has a process.')
    const { screen, events } = terminal
    const process = command.isPiped
      ? new PipedProcess(command, screen, (line) => events.emit('event', { type: 'line', line }))
      : new PtyProcess(command, screen)
    if (process instanceof PipedProcess && process.pid === 0) await process.started
    Object.assign(terminal, { process, note, exit: undefined })
    const announce = (): void => {
      if (process.pid > 0) events.emit('event', { type: 'started', pid: process.pid })
      else if (terminal.process === process) screen.prependOnceListener('parsed', announce)
    }
    announce()
    void process.exited.then((exit) => {
      Object.assign(terminal, { process: undefined, exit })
      events.emit('event', { type: 'exited', exit })
    })
  }

  async end(id: string, trees: number[], isShell: boolean): Promise<void> {
    const terminal = this.#terminals.get(id)
    if (!terminal) return
    const { process: running, descendants } = terminal
    // Windows lists no processes, and finds a tree itself.
    if (process.platform === 'win32') return running?.end(trees)
    const others = await descendants.toEnd(running && { pid: running.pid, isShell }, running ? trees : [])
    await (running ? running.end(others) : hangUp(() => others.filter(isAlive)))
  }

  close(id: string): void {
    const terminal = this.#terminals.get(id)
    this.#terminals.delete(id)
    terminal?.events.removeAllListeners()
    terminal?.screen.close()
  }

  async write(id: string, keys: string, encoding: 'utf8' | 'latin1' = 'utf8'): Promise<string> {
    const process = this.#terminals.get(id)?.process
    process?.write(encoding === 'utf8' ? keys : Buffer.from(keys, encoding))
    return process?.foreground ?? ''
  }

  async requireRoomFor(id: string, text: string): Promise<void> {
    await this.#terminals.get(id)?.process?.requireRoomFor(text)
  }

  print(id: string, text: string): void {
    this.#terminals.get(id)?.screen.write(text)
  }

  attach(id: string, send: (event: ScreenEvent) => void): View {
    const screen = this.#terminals.get(id)?.screen
    return screen ? new Viewer(screen, send) : NO_VIEW
  }

  async capture(id: string, lines?: number): Promise<Capture> {
    return this.#terminals.get(id)?.screen.capture(lines) ?? NO_CAPTURE
  }

  async inputArea(id: string): Promise<InputArea> {
    return this.#terminals.get(id)?.screen.inputArea() ?? NO_INPUT_AREA
  }

  async lastLines(id: string): Promise<string> {
    return this.#terminals.get(id)?.screen.lastLines() ?? ''
  }

  async activity(id: string): Promise<Activity | undefined> {
    const terminal = this.#terminals.get(id)
    if (!terminal?.process) return undefined
    const { foreground, lastOutputAt } = terminal.process
    return { foreground, quietForMs: performance.now() - lastOutputAt, isDrawn: terminal.screen.backlog === 0 }
  }

  async folder(id: string): Promise<string | undefined> {
    const process = this.#terminals.get(id)?.process
    return process && folderOf(process.pid)
  }

  async jobs(id: string, isShell: boolean): Promise<TerminalJobs | undefined> {
    const process = this.#terminals.get(id)?.process
    if (!process) return {}
    const all = await listProcesses()
    return all && jobsOn(all, { pid: process.pid, isShell })
  }

  async placeOf(id: string, pid: number): Promise<JobPlace | undefined> {
    const process = this.#terminals.get(id)?.process
    return process && placeOf(pid, process.pid)
  }

  noteDescendants(id: string, pid: number): void {
    const terminal = this.#terminals.get(id)
    if (terminal?.process) terminal.descendants.note(terminal.process.pid, pid)
  }

  continue(id: string): void {
    const pid = this.#terminals.get(id)?.process?.pid
    if (pid && process.platform !== 'win32') signalIfAlive(-pid, 'SIGCONT')
  }
}
