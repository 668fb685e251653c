import { basename } from 'node:path'
import {
  type Command,
  type Exit,
  type Host,
  type JobPlace,
  type ScreenOptions,
  type TerminalEvent,
  type View,
} from '../../src-host/host.ts'
import { lineEditingOn } from '../../src-host/platform.ts'
import { Emulators } from '../../src-host/screens/emulators.ts'
import { NO_CAPTURE, NO_INPUT_AREA, Screen } from '../../src-host/screens/screen.ts'
import { Viewer } from '../../src-host/screens/viewer.ts'
import { CallsignError } from '../../src-shared/errors.ts'
import { TERMINAL_COLOURS } from '../../src-shared/palettes.ts'
import type { ScreenEvent, Size } from '../../src-shared/protocol.ts'

/** Above any that a system gives out, so that a stray signal reaches nobody. */
let lastPid = 2 ** 23

export interface ScriptedJob {
  readonly pid: number
  readonly command: string
  /** The test sets it. A job that is `behind` is suspended. */
  place: JobPlace
}

/** The program on a scripted terminal, which the test plays. Like a full-screen program, it echoes nothing by itself. */
export class ScriptedProgram {
  readonly pid = ++lastPid
  readonly command: Command
  readonly jobs: ScriptedJob[] = []
  /** All that it has been sent, the answers to its queries included. */
  keys = ''
  onKeys: ((keys: string) => void) | undefined
  folder: string
  /** It leaves the editing of lines to its terminal, as `cat` does. */
  readsLines = false
  lastOutputAt = performance.now()
  readonly exited: Promise<Exit>
  readonly #screen: Screen
  #onExit: ((exit: Exit) => void) | undefined

  constructor(command: Command, screen: Screen) {
    this.command = command
    this.folder = command.cwd
    this.#screen = screen.on('reply', this.receive)
    this.exited = new Promise((resolve) => (this.#onExit = resolve))
  }

  get isRunning() {
    return this.#onExit !== undefined
  }

  get frontJob() {
    return this.jobs.find(({ place }) => place === 'front')
  }

  get foreground() {
    return this.frontJob?.command.split(' ')[0] ?? this.command.file
  }

  readonly receive = (keys: string) => {
    if (!this.isRunning) return
    this.keys += keys
    this.onKeys?.(keys)
  }

  print(text: string) {
    if (!this.isRunning) return
    this.lastOutputAt = performance.now()
    this.#screen.write(text)
  }

  /** As a shell does with a typed command. */
  startJob(command: string): ScriptedJob {
    const job: ScriptedJob = { pid: ++lastPid, command, place: 'front' }
    this.jobs.push(job)
    return job
  }

  exit(code: number, signalled = false) {
    const onExit = this.#onExit
    this.#onExit = undefined
    this.#screen.off('reply', this.receive)
    void this.#screen.capture(1).then(() => onExit?.({ code, signalled }))
  }
}

interface Terminal {
  screen: Screen
  listeners: Set<(event: TerminalEvent) => void>
  program?: ScriptedProgram
  exit?: Exit
  note?: unknown
}

function emit({ listeners }: Terminal, event: TerminalEvent) {
  for (const listener of listeners) listener(event)
}

/** Across the gap to a host in another process: later, in order, and as a copy. */
async function across<Data, Answer>(data: Data, receive: (copy: Data) => Answer | Promise<Answer>): Promise<Answer> {
  const copy = await Promise.resolve(structuredClone(data))
  return structuredClone(await receive(copy))
}

/** A host with the real screens, and no process or thread. test/integration/host.test.ts holds it to the real one's promises. */
export class ScriptedHost implements Host {
  /** Every program that it has started, in order. */
  readonly programs: ScriptedProgram[] = []
  /** Called once a program has started. */
  onSpawn: ((program: ScriptedProgram) => void) | undefined
  readonly #terminals = new Map<string, Terminal>()
  readonly #screens: Screen[] = []
  readonly #emulators = new Emulators(
    { colours: TERMINAL_COLOURS.callsign.dark, scrollback: 1000 },
    { report: (screen, event) => this.#screens[screen]?.receive(event) },
  )

  list() {
    return across(undefined, () =>
      [...this.#terminals].map(([id, { screen, program, exit, note }]) => {
        return { id, size: screen.size, note, pid: program?.pid, exit, missed: [] }
      }),
    )
  }

  configure(options: ScreenOptions) {
    void across(options, (copy) => this.#emulators.configure(copy))
  }

  async shutDown() {}

  open(id: string, size: Size) {
    void across(size, (copy) => {
      if (this.#terminals.has(id)) return
      const terminal: Terminal = {
        screen: new Screen(this.#screens.length, copy, this.#emulators),
        listeners: new Set(),
      }
      terminal.screen
        .on('parsed', () => emit(terminal, { type: 'drawn' }))
        .on('resize', (resized) => emit(terminal, { type: 'resized', size: resized }))
        .on('title', (title) => emit(terminal, { type: 'title', title }))
        .on('status', (report) => emit(terminal, { type: 'status', report }))
      this.#screens.push(terminal.screen)
      this.#terminals.set(id, terminal)
    })
  }

  subscribe(id: string, listener: (event: TerminalEvent) => void) {
    let isStopped = false
    const pass = (event: TerminalEvent) => void across(event, (copy) => isStopped || listener(copy))
    void this.#on(id, undefined, ({ listeners }) => void listeners.add(pass))
    return () => void (isStopped = true)
  }

  keep(id: string, note: unknown) {
    const given = structuredClone(note)
    return this.#on(id, undefined, (terminal) => void (terminal.note = given))
  }

  spawn(id: string, command: Command, note: unknown) {
    const given = structuredClone({ command, note })
    return this.#on(id, undefined, (terminal) => {
      if (terminal.program) throw new Error('The terminal already has a process.')
      const program = new ScriptedProgram(given.command, terminal.screen)
      Object.assign(terminal, { program, note: given.note, exit: undefined })
      this.programs.push(program)
      emit(terminal, { type: 'started', pid: program.pid })
      void program.exited.then((exit) => {
        Object.assign(terminal, { program: undefined, exit })
        emit(terminal, { type: 'exited', exit })
      })
      this.onSpawn?.(program)
    })
  }

  end(id: string) {
    return this.#onProgram(id, undefined, async (program) => {
      program.exit(129, true)
      await program.exited
    })
  }

  close(id: string) {
    void this.#on(id, undefined, ({ screen, listeners }) => {
      this.#terminals.delete(id)
      listeners.clear()
      screen.close()
    })
  }

  write(id: string, keys: string, encoding: 'utf8' | 'latin1' = 'utf8') {
    return this.#onProgram(id, '', (program) => {
      const { foreground } = program
      program.receive(Buffer.from(keys, encoding).toString())
      return foreground
    })
  }

  requireRoomFor(id: string, text: string) {
    return this.#onProgram(id, undefined, ({ readsLines }) => {
      const limit = lineEditingOn(process.platform, '')?.maxLineBytes ?? Infinity
      if (readsLines && text.split(/[\r\n]/).some((line) => Buffer.byteLength(line) > limit)) {
        throw new CallsignError('TOO_LARGE', 'A line is too long for the terminal.')
      }
    })
  }

  print(id: string, text: string) {
    void this.#on(id, undefined, ({ screen }) => screen.write(text))
  }

  attach(id: string, send: (event: ScreenEvent) => void): View {
    let viewer: Viewer | undefined
    let isDetached = false
    const pass = (event: ScreenEvent) => void across(event, (copy) => isDetached || send(copy))
    void this.#on(id, undefined, ({ screen }) => void (viewer = new Viewer(screen, pass)))
    return {
      drawn: (length) => void across(length, () => viewer?.drawn(length)),
      fit: (size) => void across(size, (copy) => viewer?.fit(copy)),
      detach: () => void across((isDetached = true), () => viewer?.detach()),
    }
  }

  capture(id: string, lines?: number) {
    return this.#on(id, NO_CAPTURE, ({ screen }) => screen.capture(lines))
  }

  inputArea(id: string) {
    return this.#on(id, NO_INPUT_AREA, ({ screen }) => screen.inputArea())
  }

  lastLines(id: string) {
    return this.#on(id, '', ({ screen }) => screen.lastLines())
  }

  activity(id: string) {
    return this.#onProgram(id, undefined, ({ foreground, lastOutputAt }, screen) => {
      return { foreground, quietForMs: performance.now() - lastOutputAt, isDrawn: screen.backlog === 0 }
    })
  }

  folder(id: string) {
    return this.#onProgram(id, undefined, ({ folder }) => folder)
  }

  jobs(id: string, isShell: boolean) {
    return this.#onProgram(id, {}, ({ command: { file, args }, frontJob, jobs }) => ({
      front: frontJob?.command ?? (isShell ? undefined : [basename(file), ...args].join(' ')),
      suspended: jobs.find(({ place }) => place === 'behind')?.command,
    }))
  }

  placeOf(id: string, pid: number) {
    return this.#onProgram(id, undefined, (program): JobPlace | undefined => {
      if (!program.isRunning) return undefined
      if (pid === program.pid) return program.frontJob ? 'behind' : 'front'
      return program.jobs.find((job) => job.pid === pid)?.place ?? 'gone'
    })
  }

  /** A scripted program leaves nothing running behind it. */
  noteDescendants() {}

  /** A scripted program never stops itself. */
  continue() {}

  #on<Answer, Empty>(id: string, empty: Empty, act: (terminal: Terminal) => Answer | Promise<Answer>) {
    return across<string, Answer | Empty>(id, () => {
      const terminal = this.#terminals.get(id)
      return terminal ? act(terminal) : empty
    })
  }

  #onProgram<Answer, Empty>(
    id: string,
    empty: Empty,
    act: (program: ScriptedProgram, screen: Screen) => Answer | Promise<Answer>,
  ) {
    return this.#on<Answer | Empty, Empty>(id, empty, ({ program, screen }) => (program ? act(program, screen) : empty))
  }
}
