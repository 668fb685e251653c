import { execFile, spawn } from 'node:child_process'
import { once } from 'node:events'
import {
  closeSync,
  mkdirSync,
  mkdtempSync,
  openSync,
  readFileSync,
  realpathSync,
  renameSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs'
import { tmpdir } from 'node:os'
import { delimiter, dirname, join, resolve } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { isDeepStrictEqual, parseArgs } from 'node:util'
import { CoreClient } from '../../src-client/socket-client.ts'
import { lookAtHost } from '../../src-main/hosting/address.ts'
import type { InputOf, OperationName, OutputOf } from '../../src-shared/contract/operations.ts'
import type { Failure } from '../../src-shared/errors.ts'
import { signalIfAlive } from '../../src-shared/node/signals.ts'
import type { Pane, PaneState, Status } from '../../src-shared/model.ts'

export const ROOT = join(import.meta.dirname, '..', '..')
export const CLI = join(ROOT, 'bin', 'callsign.js')
export const CORE = join(ROOT, 'out', 'node', 'serve.js')
/** For `NODE_COMPILE_CACHE`. Shared by every test, it takes a fifth off the start of a core. */
export const COMPILE_CACHE = join(ROOT, 'node_modules/.cache/compiled')

const TEXT = { type: 'string' } as const
/** The command passes these on as they are, but for the folder. */
const PLAIN_SPAWN_OPTIONS = { name: TEXT, cwd: TEXT, split: TEXT, worktree: TEXT, prompt: TEXT }

interface Run {
  code: number
  stdout: string
  stderr: string
}

export function isRunning(pid: number) {
  try {
    process.kill(pid, 0)
    // With no init process to collect it, a dead orphan keeps its id. Its files are closed once its last thread has gone.
    const status = process.platform === 'linux' ? readFileSync(`/proc/${pid}/status`, 'utf8') : ''
    return !/^State:\tZ[^]*^Threads:\t1$/m.test(status)
  } catch {
    return false
  }
}

export async function ended(pid: number) {
  while (isRunning(pid)) await sleep(10)
}

function posixBasics(box: Sandbox) {
  const PATH = [box.bin, '/usr/bin', '/bin'].join(delimiter)
  return { PATH, TMPDIR: box.folder('tmp'), SHELL: '/bin/bash', LANG: 'C.UTF-8' }
}

function windowsBasics(box: Sandbox) {
  const { SystemRoot = 'C:\\Windows' } = process.env
  return {
    PATH: [box.bin, dirname(process.execPath), join(SystemRoot, 'System32')].join(delimiter),
    PATHEXT: '.COM;.EXE;.BAT;.CMD',
    SystemRoot,
    ComSpec: join(SystemRoot, 'System32', 'cmd.exe'),
    USERPROFILE: box.home,
    APPDATA: box.folder('home/AppData/Roaming'),
    LOCALAPPDATA: box.folder('home/AppData/Local'),
    TEMP: box.folder('tmp'),
  }
}

/**
 * A scratch HOME, data folder and project, and an environment built from nothing. `run`, `json`, `refusal` and `serve`
 * start the real command. The rest set a test up and look at its result, and go by the socket to save a start of Node.
 */
export class Sandbox {
  readonly root = realpathSync.native(mkdtempSync(join(tmpdir(), 'callsign-test-')))
  readonly home = this.folder('home')
  readonly bin = this.folder('bin')
  readonly project = this.folder('home/shop')
  readonly data = join(this.root, 'data')
  readonly env: Record<string, string> = {
    HOME: this.home,
    CALLSIGN_HOME: this.data,
    ...(process.platform === 'win32' ? windowsBasics(this) : posixBasics(this)),
  }
  /** What `run` starts: the checkout's command, unless a test has installed another. */
  command: [string, ...string[]] = [process.execPath, CLI]

  constructor() {
    if (process.platform === 'win32') return
    symlinkSync(process.execPath, join(this.bin, 'node'))
    this.write('home/.bashrc', "PS1='$ '\n")
    // The system's profile adds folders where this machine may have agents of its own.
    this.write('home/.bash_profile', `PS1='$ '\nPATH='${this.env['PATH']}'\n`)
  }

  folder(path: string) {
    mkdirSync(join(this.root, path), { recursive: true })
    return join(this.root, path)
  }

  write(path: string, content: string | object, mode = 0o644) {
    this.folder(dirname(path))
    writeFileSync(join(this.root, path), typeof content === 'string' ? content : JSON.stringify(content), { mode })
    return join(this.root, path)
  }

  /** In one step. A core or host puts back what it misses, and could do so in the middle of a slower removal. */
  removeAtOnce(path: string) {
    const aside = join(this.root, 'removed')
    renameSync(path, aside)
    rmSync(aside, { recursive: true, maxRetries: 5 })
  }

  /** Puts a shell script on the PATH. */
  script(name: string, body: string) {
    return this.write(`bin/${name}`, `#!/bin/sh\n${body}\n`, 0o755)
  }

  /** A program under an agent's name that takes lines and reports nothing, which is less than any real one does. */
  silentAgent(name: string) {
    this.script(name, `echo "${name} started with: $*"\nwhile read -r line; do echo "heard: $line"; done`)
  }

  exec(file: string, args: string[], env: Record<string, string> = {}, input = '') {
    return new Promise<Run>((settle) => {
      const options = { env: { ...this.env, ...env }, cwd: this.project, maxBuffer: Infinity }
      const child = execFile(file, args, options, (_error, stdout, stderr) =>
        settle({ code: child.exitCode ?? -1, stdout, stderr }),
      )
      child.stdin?.on('error', () => undefined).end(input)
    })
  }

  run(args: string[], env?: Record<string, string>, input?: string) {
    const [file, ...before] = this.command
    return this.exec(file, [...before, ...args], env, input)
  }

  async json<T = any>([command = '', ...args]: string[], env?: Record<string, string>): Promise<T> {
    const { code, stdout, stderr } = await this.run([command, '--json', ...args], env)
    if (code !== 0) throw new Error(`callsign ${command} ${args.join(' ')} exited with ${code}: ${stdout}${stderr}`)
    return JSON.parse(stdout)
  }

  /** The error of a command that is expected to fail, with its exit code. */
  async refusal([command = '', ...args]: string[], env?: Record<string, string>): Promise<Failure & { exit: number }> {
    const { code, stdout } = await this.run([command, '--json', ...args], env)
    return { ...JSON.parse(stdout).error, exit: code }
  }

  serve(env?: Record<string, string>) {
    return this.json<Status>(['serve', '--detach'], env)
  }

  /** Starts the process that `serve --detach` would. An installed command has its own way, and is run. */
  async startCore(variables?: Record<string, string>) {
    if (this.command[1] !== CLI) return this.serve(variables)
    const env = { ...this.env, ...variables }
    const cwd = this.env['CALLSIGN_HOME']!
    mkdirSync(cwd, { recursive: true, mode: 0o700 })
    const log = openSync(join(cwd, 'stderr.log'), 'a', 0o600)
    const args = [CORE, JSON.stringify({ detach: true })]
    const core = spawn(process.execPath, args, { cwd, env, stdio: ['ignore', log, log, 'ipc'], detached: true })
    closeSync(log)
    const [report] = await Promise.race([once(core, 'message'), once(core, 'close')])
    if (!isDeepStrictEqual(report, {}))
      throw new Error(`The core did not start: ${JSON.stringify(report)}\n${this.log()}`)
    core.disconnect()
    core.unref()
    return this.call('status', {})
  }

  /** Takes the command's arguments. With any but the plainest options, it runs the command. */
  spawn(...words: string[]): Promise<Pane> {
    const { values, positionals } = parseArgs({ args: words, options: PLAIN_SPAWN_OPTIONS, strict: false })
    const isPlain = Object.entries(values).every(([key, value]) => key in PLAIN_SPAWN_OPTIONS && value !== '-')
    if (!isPlain) return this.json(['spawn', ...words])
    const [kind, ...args] = positionals
    const cwd = resolve(this.project, String(values.cwd ?? '.'))
    return this.call('spawn', { ...(values as object), kind, args, cwd, env: this.env })
  }

  /** One operation, on a connection of its own, as a command would make it. */
  async call<N extends OperationName>(op: N, input: InputOf<N>) {
    const client = await this.connect()
    return client.call(op, input).finally(() => client.close())
  }

  show(target: string) {
    return this.call('show', { target }) as Promise<Pane>
  }

  list() {
    return this.call('list', {})
  }

  /** Once indexing has ended. With options, it runs the command. */
  async history(...args: string[]) {
    for (;;) {
      const page = args.some((word) => word.startsWith('-'))
        ? await this.json<OutputOf<'history'>>(['history', ...args])
        : await this.call('history', { query: args.join(' '), env: this.env, catchUp: true })
      if (!page.indexing) return page
    }
  }

  /** With options, it runs the command. */
  async screen(target: string, ...args: string[]) {
    const captured = args.length === 0 ? this.call('capture', { target }) : this.json(['capture', target, ...args])
    return (await captured).text as string
  }

  waitForText(target: string, text: string) {
    return this.#wait(target, { text })
  }

  waitForState(target: string, states: string) {
    return this.#wait(target, { state: states.split(',') as PaneState[] })
  }

  /** It closes when the core does. */
  connect() {
    return CoreClient.connect(this.env['CALLSIGN_HOME']!)
  }

  /** Unlike the command, it does not wait for the system to collect the dead process, which can take seconds. */
  async stop() {
    const client = await this.connect()
    const { pid, host } = await client.call('status', {})
    await Promise.all([once(client, 'close'), client.call('stop', {})])
    await Promise.all([ended(pid), host && ended(host.pid)])
  }

  async restart() {
    await this.stop()
    return this.startCore()
  }

  /** Ends the core and its host with no chance to save, as a power cut does, and starts another core. */
  async crash() {
    await this.killCore()
    await this.endHost('SIGKILL')
    return this.startCore()
  }

  /** The core answers nothing until `action` is done, as on a busy machine. */
  async whileStalled(action: () => Promise<unknown>) {
    const { pid } = await this.call('status', {})
    process.kill(pid, 'SIGSTOP')
    await action().finally(() => process.kill(pid, 'SIGCONT'))
  }

  /** Its host, if it has one, runs on. */
  killCore() {
    return this.#endCore('SIGKILL')
  }

  async endHost(signal: NodeJS.Signals) {
    const host = await lookAtHost(this.env['CALLSIGN_HOME']!)
    if (!host) return
    signalIfAlive(host.pid, signal)
    await ended(host.pid)
  }

  /** The faults in the core's logs, which is nothing unless something went wrong. */
  log() {
    const read = (file: string) => readFileSync(join(this.data, file), { encoding: 'utf8', flag: 'a+' })
    return read('core.log').replace(/^.*"level":"info".*\n/gm, '') + read('stderr.log')
  }

  async dispose() {
    await this.#endCore('SIGTERM')
    await this.endHost('SIGTERM')
    rmSync(this.root, { recursive: true, force: true, maxRetries: 5 })
  }

  async #endCore(signal: NodeJS.Signals) {
    const status = await this.call('status', {}).catch(() => undefined)
    if (!status) return
    process.kill(status.pid, signal)
    await ended(status.pid)
  }

  async #wait(target: string, condition: Pick<InputOf<'wait'>, 'text' | 'state'>) {
    try {
      return await this.call('wait', { target, ...condition, timeout: 60 })
    } catch (cause) {
      throw new Error(`The screen was:\n${await this.screen(target).catch(() => '(closed)')}`, { cause })
    }
  }
}
