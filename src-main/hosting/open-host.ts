import { EventEmitter } from 'node:events'
import { duplexPair, type Duplex } from 'node:stream'
import { HOST_VERSION, type Host } from '../../src-host/host.ts'
import { InProcessHost } from '../../src-host/in-process-host.ts'
import { HostServer } from '../../src-host/remote/host-server.ts'
import { RemoteHost } from '../../src-host/remote/remote-host.ts'
import { CallsignError, messageOf } from '../../src-shared/errors.ts'
import type { HostNews } from '../../src-shared/protocol.ts'
import { listenForMcp } from '../mcp/http.ts'
import { BUNDLES } from '../system/bundles.ts'
import { INSTALLATION } from '../system/installation.ts'
import { log, logError } from '../system/log.ts'
import { lastingStarter } from '../system/platform/installation.ts'
import { fromCopy, makeCopy, OWN_COPY, removeCopies } from '../system/runtime-copy.ts'
import { reachHost, type Greeting, type ReachedHost } from './address.ts'
import { startHost } from './start-host.ts'

/** A core that is starting waits this long for a host that it has found, and then does not start. */
const ANSWER_LIMIT_MS = 20_000

/** The core's host, in whichever form. */
export interface Hosting {
  readonly host: Host
  /** Of the process that holds the panes, once it has started, unless that is the core's own. */
  outside?: Greeting
  /** There is to be such a process, and none has been tried yet. */
  isPending?: true
  /** Why they are in the core's own, though the settings say otherwise. */
  problem?: string
  /** After `lost`, `host` goes on with another. */
  readonly events: EventEmitter<{ news: [HostNews] }>
  /** Calls to `host` wait for this. It does nothing if there is one already, and never rejects. */
  start(): Promise<void>
  /** The port for the MCP requests of an agent that starts now. Whichever process holds its pane holds that too. */
  readonly mcpPort: () => Promise<number | undefined>
  /** As `host.shutDown`, but its terminals run on. Only for one that is `outside`. */
  leave(): Promise<void>
}

const hostInside = (): Host => new InProcessHost({ screenWorker: BUNDLES.screenWorker, onFault: logError })

/** A host that is running is used whatever the settings say, or its conversations would get a second process. */
export async function openHost(home: string, outliveApp: boolean): Promise<Hosting> {
  const found = await reachHost(home, 'core', ANSWER_LIMIT_MS)
  if (found && found.greeting.protocol > HOST_VERSION) {
    found.socket.destroy()
    throw newerPanesError(found.greeting.version)
  }
  if (!found && !outliveApp) {
    const [host, port] = [hostInside(), listenForMcp(home)]
    const events = new EventEmitter<{ news: [HostNews] }>().setMaxListeners(0)
    return { host, events, start: () => Promise.resolve(), mcpPort: () => port, leave: () => host.shutDown() }
  }

  await makeCopy(home).catch((error: unknown) => logError('copying the runtime', error))
  let port = Promise.withResolvers<number | undefined>()
  if (found) port.resolve(found.greeting.mcpPort)
  const host = new RemoteHost(found?.socket, async () => {
    try {
      const { socket, greeting } = await startFromCopyOrInstallation(home)
      hosting.outside = greeting
      port.resolve(greeting.mcpPort)
      return socket
    } catch (error) {
      logError('starting the host', error)
      hosting.outside = undefined
      hosting.problem = `Panes will end with the core, since their host did not start. ${messageOf(error)}`
      port.resolve(listenForMcp(home))
      return lineToHostInside()
    } finally {
      hosting.isPending = undefined
    }
  })
  host.on('news', (news) => {
    log(`host ${news}`, { hostPid: hosting.outside?.pid })
    if (news === 'lost') port = Promise.withResolvers()
  })
  const hosting: Hosting = {
    host,
    outside: found?.greeting,
    isPending: found ? undefined : true,
    events: host.setMaxListeners(0),
    start: () => host.start(),
    mcpPort: () => port.promise,
    leave: () => host.leave(),
  }
  return hosting
}

export function newerPanesError(version: string): CallsignError {
  const message = `Your panes were started by Callsign ${version}, and this older one cannot take them over. Start that version, or end them with \`callsign stop\`.`
  return new CallsignError('UNSUPPORTED_PROTOCOL', message)
}

async function startFromCopyOrInstallation(home: string): Promise<ReachedHost> {
  const starter = fromCopy(home, BUNDLES.host)
  try {
    if (starter) return await startHost(home, starter, OWN_COPY)
  } catch (error) {
    logError('starting the host from its copy', error)
    // Or the agents' hooks would be run from it.
    await removeCopies(home, (copy) => copy === OWN_COPY)
  }
  return startHost(home, lastingStarter(INSTALLATION, process.execPath, BUNDLES.host), undefined)
}

function lineToHostInside(): Duplex {
  const [ours, its] = duplexPair({ allowHalfOpen: false })
  const host = hostInside()
  void new HostServer(host).serve(its).then(() => host.shutDown())
  return ours
}
