import { mkdirSync, rmSync } from 'node:fs'
import type { Socket } from 'node:net'
import { dirname } from 'node:path'
import pLimit from 'p-limit'
import { version } from '../../package.json'
import { HOST_VERSION } from '../../src-host/host.ts'
import { InProcessHost } from '../../src-host/in-process-host.ts'
import { HostServer } from '../../src-host/remote/host-server.ts'
import { sendLine } from '../../src-host/remote/wire.ts'
import { collectWhenIdle } from '../../src-shared/node/idle-collector.ts'
import { listenForMcp } from '../mcp/http.ts'
import { BUNDLES } from '../system/bundles.ts'
import { isFolder, writePrivateFile } from '../system/files.ts'
import { mendOnChange } from '../system/folder-watch.ts'
import { homePaths } from '../system/home.ts'
import { newId, newSecret } from '../system/ids.ts'
import { log, logError, logTo } from '../system/log.ts'
import { isToken, listenPrivately, type PrivateSocket } from '../system/private-socket.ts'
import { firstLine, readHostAddress, type Greeting, type HostAddress, type Knock } from './address.ts'

/*
 * The host's own process. It prints its address, which the core that started it publishes, since only a core holds the
 * data folder's lock. That core keeps stdin open until it has connected.
 */

const [home = '', copy] = process.argv.slice(2)
const paths = homePaths(home)
logTo(paths.log)
// A fault in one handler is no reason to end every agent.
process.on('uncaughtException', (error) => logError('holding panes', error))
for (const stream of [process.stdout, process.stderr]) stream.on('error', () => undefined)
collectWhenIdle()

const host = new InProcessHost({ screenWorker: BUNDLES.screenWorker, onFault: logError })
const server = new HostServer(host)
const [token, proof] = [newSecret(), newSecret()]
/** The first is being served. The lock says that it is on its way out, and the others wait until it has gone. */
const cores = new Set<Socket>()
const oneCoreAtATime = pLimit(1)
let isPublished = false
let isEnding = false

const listen = (): Promise<PrivateSocket> =>
  listenPrivately(paths.run, `${newId('h')}.sock`, (client) => void admit(client))
let socket = await listen()
const mcpPort = await listenForMcp(home)
const address = (): HostAddress => ({ home, socket: socket.path, pid: process.pid, token, proof })

async function greeting(): Promise<Greeting> {
  const running = (await host.list()).filter(({ pid }) => pid !== undefined).length
  return { proof, protocol: HOST_VERSION, version, pid: process.pid, copy, running, hasCore: cores.size > 0, mcpPort }
}

async function admit(client: Socket): Promise<void> {
  const knock = await firstLine<Knock>(client)
  // It learns that this host has gone once its processes have, and only then starts others.
  if (isEnding) return
  if (typeof knock?.token !== 'string' || !isToken(knock.token, token)) return void client.destroy()
  if (knock.as !== 'core') return void client.end(`${JSON.stringify(await greeting())}\n`)
  cores.add(client)
  isPublished = true
  await oneCoreAtATime(async () => {
    sendLine(client, await greeting())
    await server.serve(client)
  })
  cores.delete(client)
  await endIfNotNeeded()
  mending.soon()
}

/** A process that has exited leaves its last words for the next core. */
async function endIfNotNeeded(): Promise<void> {
  const holdsSomething = (await host.list()).some(({ pid, exit }) => pid !== undefined || exit)
  if (cores.size === 0 && !holdsSomething) await end('it holds nothing')
}

async function end(why: string): Promise<void> {
  if (isEnding) return
  isEnding = true
  try {
    // First, so that a core takes its panes for cut off, and not for having exited.
    for (const core of cores) core.destroy()
    await Promise.all((await host.list()).map(({ id }) => host.end(id, [], true)))
    if (readHostAddress(home)?.proof === proof) rmSync(paths.hostAddress)
    socket.close()
    await host.shutDown()
    log('host stopped', { why })
  } finally {
    process.exit()
  }
}

/** Puts back a socket or an address that was deleted. Where no core could find it again, it ends. */
async function stayReachable(): Promise<void> {
  if (!isPublished || isEnding) return
  const published = readHostAddress(home)
  const hasCore = cores.size > 0
  if (!isFolder(dirname(home))) return hasCore ? undefined : end('its data folder has gone')
  if (published && published.proof !== proof && !hasCore) return end('another has taken its place')
  mkdirSync(paths.run, { recursive: true, mode: 0o700 })
  if (socket.wasDeleted()) {
    socket.close()
    socket = await listen()
    mending.soon()
  }
  writePrivateFile(paths.hostAddress, JSON.stringify(address()))
}

const mending = mendOnChange(
  () => [home, paths.hostAddress, socket.file ?? paths.run],
  () => stayReachable().catch((error: unknown) => logError("putting back the host's socket", error)),
)
for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => void end(signal))
process.stdin.once('close', () => void endIfNotNeeded()).resume()
log('host started', { version })
process.stdout.write(`${JSON.stringify(address())}\n`)
