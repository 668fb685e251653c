import { once } from 'node:events'
import { readFileSync } from 'node:fs'
import { createConnection, type Socket } from 'node:net'
import type { Readable } from 'node:stream'
import { setTimeout as sleep } from 'node:timers/promises'
import { CallsignError, messageOf, systemCodeOf } from '../../src-shared/errors.ts'
import { parseJson } from '../../src-shared/json.ts'
import type { HostFacts } from '../../src-shared/model.ts'
import { LineReader } from '../../src-shared/node/line-reader.ts'
import { isAlive } from '../../src-shared/node/signals.ts'
import { identityOf } from '../system/files.ts'
import { homePaths } from '../system/home.ts'

/* How a data folder's host is found and greeted. Every release must be able to do so for any other's. */

const MAX_FIRST_LINE_BYTES = 16 * 1024
/** How long a live host gets to put back a socket that was deleted. */
const PUT_BACK_MS = 3000
const CHECK_MS = 50
const LOOK_LIMIT_MS = 10_000

export interface HostAddress {
  /** A copy of a data folder has this file too, and must not take the original's panes. */
  home: string
  socket: string
  pid: number
  token: string
  /** What the host answers with. Another user can listen on a dead host's pipe, and must not be sent commands and keys. */
  proof: string
}

/** A client's first line. An onlooker gets the greeting and no more. */
export interface Knock {
  token: string
  as: 'core' | 'onlooker'
}

export interface Greeting {
  proof: string
  /** Its `HOST_VERSION`. */
  protocol: number
  version: string
  pid: number
  /** The runtime copy that it runs from. */
  copy?: string
  /** How many of its terminals have a process. */
  running: number
  hasCore: boolean
  /** On which it takes MCP requests for the core. An earlier release's host has none. */
  mcpPort?: number
}

export interface ReachedHost {
  socket: Socket
  greeting: Greeting
}

export function readHostAddress(home: string): HostAddress | undefined {
  try {
    const address = JSON.parse(readFileSync(homePaths(home).hostAddress, 'utf8')) as HostAddress
    const isOwn = identityOf(address.home) === identityOf(home)
    return isOwn && typeof address.socket === 'string' && typeof address.proof === 'string' ? address : undefined
  } catch {
    return undefined
  }
}

/** Undefined if the stream closes first, or the line is no JSON object. Nothing may follow it unasked. */
export function firstLine<Line>(stream: Readable): Promise<Partial<Line> | undefined> {
  const reader = new LineReader(MAX_FIRST_LINE_BYTES)
  return new Promise((resolve) => {
    const read = (chunk: Buffer): void => {
      for (const line of reader.read(chunk)) {
        stream.off('data', read)
        return resolve(parseJson(line ?? '') ?? undefined)
      }
    }
    stream.on('data', read).once('close', () => resolve(undefined))
  })
}

/** Undefined only on proof that the data folder has no host. One that is silent for `limitMs` is an error, and is left alone. */
export async function reachHost(home: string, as: Knock['as'], limitMs: number): Promise<ReachedHost | undefined> {
  for (const deadline = performance.now() + PUT_BACK_MS; ; await sleep(CHECK_MS)) {
    const address = readHostAddress(home)
    if (!address) return undefined
    const socket = createConnection(address.socket)
    const failure = await once(socket, 'connect').then(
      () => undefined,
      (error: unknown) => error,
    )
    if (!failure) return greet(socket, address, as, limitMs)
    const code = systemCodeOf(failure)
    // It closed its socket with this knock unanswered. The next try says whether it has gone or moved.
    if (code === 'ECONNRESET' && performance.now() < deadline) continue
    if (code !== 'ENOENT' && code !== 'ECONNREFUSED') throw silence(address, `cannot be reached: ${messageOf(failure)}`)
    if (code === 'ECONNREFUSED' || !isAlive(address.pid) || performance.now() > deadline) return undefined
  }
}

export async function lookAtHost(home: string): Promise<Greeting | undefined> {
  const reached = await reachHost(home, 'onlooker', LOOK_LIMIT_MS)
  reached?.socket.destroy()
  return reached?.greeting
}

/** For a command that has reached no core. One that is starting, or stuck, is still the host's. */
export async function hostWithNoCore(home: string): Promise<HostFacts | undefined> {
  const host = await lookAtHost(home)
  return host && !host.hasCore ? { pid: host.pid, version: host.version, running: host.running } : undefined
}

async function greet(
  socket: Socket,
  address: HostAddress,
  as: Knock['as'],
  limitMs: number,
): Promise<ReachedHost | undefined> {
  let isLate = false
  const limit = setTimeout(() => {
    isLate = true
    socket.destroy()
  }, limitMs)
  // A close follows every error.
  socket.on('error', () => undefined).write(`${JSON.stringify({ token: address.token, as } satisfies Knock)}\n`)
  const greeting = await firstLine<Greeting>(socket)
  clearTimeout(limit)
  if (isLate) throw silence(address, 'does not answer')
  // An impostor gets one guess at each start, and learns nothing from the time.
  if (greeting?.proof === address.proof) return { socket, greeting: greeting as Greeting }
  socket.destroy()
  return undefined
}

function silence({ pid }: HostAddress, how: string): CallsignError {
  const message = `Your panes are held by process ${pid}, which ${how}. They have been left alone, so try again. If it is stuck, \`kill -9 ${pid}\` ends them, and they return as after a reboot.`
  return new CallsignError('TIMEOUT', message)
}
