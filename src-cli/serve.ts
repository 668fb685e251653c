import { spawn, type ChildProcess, type StdioOptions } from 'node:child_process'
import { closeSync, existsSync, mkdirSync, openSync } from 'node:fs'
import { createRequire } from 'node:module'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { readAddress } from '../src-client/address.ts'
import { BUNDLES } from '../src-main/system/bundles.ts'
import { homePaths } from '../src-main/system/home.ts'
import { INSTALLATION } from '../src-main/system/installation.ts'
import { rotate } from '../src-main/system/log.ts'
import { lastingStarter, withoutAppImage } from '../src-main/system/platform/installation.ts'
import { CallsignError, messageOf, toFailure } from '../src-shared/errors.ts'
import type { Status } from '../src-shared/model.ts'
import type { ServeOptions, StartReport } from '../src-shared/serve.ts'
import { callIfRunning } from './call.ts'

/** The SQLite module crashes on Node 20. */
const CORE_NODE_MAJOR = 24
/** How long the holder of the data folder gets to finish starting or stopping. */
const HANDOVER_MS = 8000
const CHECK_MS = 200

export function coreRuntime(): string {
  if (Number.parseInt(process.versions.node) >= CORE_NODE_MAJOR) return process.execPath
  const binary = join('node', 'bin', process.platform === 'win32' ? 'node.exe' : 'node')
  const found = createRequire(import.meta.url)
    .resolve.paths('node')
    ?.map((modules) => join(modules, binary))
    .find(existsSync)
  if (found !== undefined) return found
  const message = `The core needs Node ${CORE_NODE_MAJOR}, and the copy that comes with Callsign is missing. Use Node ${CORE_NODE_MAJOR} or later, or install Callsign again with its optional dependencies and their install scripts.`
  throw new CallsignError('MISSING_PROGRAM', message)
}

/** Starts a process that outlives this one, with its output in the data folder. */
export function spawnLogged(
  home: string,
  file: string,
  args: string[],
  env: NodeJS.ProcessEnv,
  ...more: 'ipc'[]
): ChildProcess {
  let log: number
  try {
    mkdirSync(home, { recursive: true, mode: 0o700 })
    rotate(homePaths(home).stderr)
    log = openSync(homePaths(home).stderr, 'a', 0o600)
  } catch (error) {
    throw new CallsignError('STORE_FAILED', `Cannot use the data folder ${home}: ${messageOf(error)}`)
  }
  const stdio: StdioOptions = ['ignore', log, log, ...more]
  const child = spawn(file, args, { cwd: home, env, stdio, detached: true })
  closeSync(log)
  return child
}

async function startCoreProcess(home: string, options: ServeOptions): Promise<void> {
  const { file, args: before } = lastingStarter(INSTALLATION, coreRuntime(), BUNDLES.serve)
  const args = [...before, JSON.stringify(options)]
  const env = { ...withoutAppImage(process.env), CALLSIGN_HOME: home }
  const child = options.detach
    ? spawnLogged(home, file, args, env, 'ipc')
    : spawn(file, args, { env, stdio: ['ignore', 'inherit', 'inherit', 'ipc'] })

  const { error } = await new Promise<StartReport>((resolve, reject) => {
    const where = options.detach ? ` See ${homePaths(home).stderr}.` : ''
    child.once('message', resolve).once('error', reject)
    child.once('close', (code, signal) => reject(new Error(`The core ended at start (${signal ?? code}).${where}`)))
  })
  if (error) throw CallsignError.from(error)
  if (options.detach) {
    child.disconnect()
    child.unref()
    return
  }
  // On Windows a signal is a kill, so the core is told by the end of its channel.
  const pass = (signal: NodeJS.Signals): void => {
    if (process.platform !== 'win32') child.kill(signal)
    else if (child.connected) child.disconnect()
  }
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const) process.on(signal, pass)
  child.once('exit', (code) => (process.exitCode = code ?? 1))
}

/** With `detach`, a core that is already running is the answer. Otherwise this process lives as long as the core. */
export async function serve(home: string, options: ServeOptions): Promise<Status> {
  const deadline = performance.now() + HANDOVER_MS
  for (let started = false; ;) {
    const running = await callIfRunning('status', {})
    if (running) {
      const portMatches = !options.port || new URL(running.url).port === String(options.port)
      if (started || (options.detach && portMatches)) return running
      const message = `Callsign is already running for ${home}, as process ${running.pid}. End it with \`callsign stop\`.`
      throw new CallsignError('ALREADY_RUNNING', message)
    }
    if (started) throw new CallsignError('NOT_RUNNING', 'The core stopped just after it started.')
    try {
      await startCoreProcess(home, options)
      started = true
    } catch (error) {
      if (toFailure(error).code !== 'ALREADY_RUNNING') throw error
      if (performance.now() > deadline) {
        const pid = readAddress(home)?.pid
        const message = `${messageOf(error)} It does not answer, so end its process${pid ? `, ${pid},` : ''} and try again.`
        throw new CallsignError('ALREADY_RUNNING', message)
      }
      await sleep(CHECK_MS)
    }
  }
}
