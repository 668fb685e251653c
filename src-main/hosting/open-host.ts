import { EventEmitter } from 'node:events'
import { duplexPair, type Duplex } from 'node:stream'
import { HOST_VERSION, type Host } from '../../src-host/host.ts'
import { InProcessHost } from '../../src-host/in-process-host.ts'
import { HostServer } from '../../src-host/remote/host-server.ts'
import { RemoteHost } from '../../src-host/remote/remote-host.ts'
import { CallsignError, messageOf } from '../../src-shared/errors.ts'
import type { HostNews } from '../../src-shared/protocol.ts'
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
  /** Of the process that holds the panes, unless that is the core's own. */
  outside?: Greeting
  /** Why they are in the core's own, though the settings say otherwise. */
  problem?: string
  /** After `lost`, `host` goes on with another. */
  readonly events: EventEmitter<{ news: [HostNews] }>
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
  if (found || outliveApp) await makeCopy(home).catch((error: unknown) => logError('copying the runtime', error))
  let problem: string | undefined
  const start = (): Promise<ReachedHost | undefined> =>
    startFromCopyOrInstallation(home).catch((error: unknown) => {
      logError('starting the host', error)
      problem = `Panes will end with the core, since their host did not start. ${messageOf(error)}`
      return undefined
    })
  const first = found ?? (outliveApp ? await start() : undefined)
  if (!first) {
    const host = hostInside()
    return {
      host,
      problem,
      events: new EventEmitter<{ news: [HostNews] }>().setMaxListeners(0),
      leave: () => host.shutDown(),
    }
  }

  const host = new RemoteHost(first.socket, async () => {
    const next = await start()
    Object.assign(hosting, { outside: next?.greeting, problem })
    return next?.socket ?? lineToHostInside()
  })
  host.on('news', (news) => log(`host ${news}`, { hostPid: hosting.outside?.pid }))
  const hosting: Hosting = {
    host,
    outside: first.greeting,
    events: host.setMaxListeners(0),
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
