import { chmodSync, mkdirSync } from 'node:fs'
import { version } from '../../package.json'
import { readAddress } from '../../src-client/address.ts'
import { InProcessHost } from '../../src-host/in-process-host.ts'
import { CallsignError, messageOf } from '../../src-shared/errors.ts'
import type { Parting, Status } from '../../src-shared/model.ts'
import type { CoreMessage } from '../../src-shared/protocol.ts'
import { Connection } from '../server/connection.ts'
import { servePage } from '../server/page-server.ts'
import { stayReachable } from '../server/reachable.ts'
import { writeShellHooks } from '../sessions/launch/shell-hooks.ts'
import { HomeLock } from '../store/lock.ts'
import { BUNDLES } from '../system/bundles.ts'
import { homePaths } from '../system/home.ts'
import { newSecret } from '../system/ids.ts'
import { log, logError, logTo } from '../system/log.ts'
import { writeShim } from '../system/write-shim.ts'
import { startServices } from './services.ts'

export interface Core {
  connect(send: (message: CoreMessage) => void): Connection
  /** Lets go of the data folder. Everything is saved already. */
  stop(parting: Parting): Promise<void>
}

export interface CoreOptions {
  home: string
  port?: number
  isInApp: boolean
  /** A client has asked the core to stop. Whoever runs it calls `stop`, then exits. */
  onStopRequest: (parting: Parting) => void
}

export async function startCore({ home, port, isInApp, onStopRequest }: CoreOptions): Promise<Core> {
  // Under Electron a user's file named *.asar would be taken for a folder. Callsign ships none of its own.
  Object.assign(process, { noAsar: true })
  const cleanups: (() => unknown)[] = []
  let stopped: Promise<void> | undefined
  const cleanUp = async (): Promise<void> => {
    for (const cleanup of cleanups.toReversed()) await cleanup()
  }

  try {
    const paths = homePaths(home)
    mkdirSync(paths.run, { recursive: true, mode: 0o700 })
    chmodSync(paths.run, 0o700)
    const lock = new HomeLock(paths.lock)
    cleanups.push(() => lock.release())
    logTo(paths.log)
    log('core started', { version, node: process.versions.node, platform: process.platform })
    cleanups.push(() => log('core stopped'))
    const writeRunFiles = (): void => {
      writeShim(paths.bin, 'callsign', BUNDLES.cli)
      writeShellHooks(home)
    }
    const previous = readAddress(home)
    const [token, pageToken] = [newSecret(), previous?.pageToken ?? newSecret()]
    const status = (): Status => ({
      pid: process.pid,
      version,
      home,
      url: `http://127.0.0.1:${page.port}/?token=${pageToken}`,
    })
    const host = new InProcessHost({ screenWorker: BUNDLES.screenWorker, onFault: logError })
    cleanups.push(() => host.shutDown())
    const services = startServices(home, host, { isInApp, status, requestStop: onStopRequest }, cleanups)
    writeRunFiles()
    const page = await servePage(services, pageToken, { required: port, preferred: previous?.port })
    cleanups.push(() => page.close())
    cleanups.push(await stayReachable(services, lock, { port: page.port, token, pageToken }, writeRunFiles))

    return { connect: (send) => new Connection(services, send), stop: () => (stopped ??= cleanUp()) }
  } catch (error) {
    await cleanUp()
    if (error instanceof CallsignError) throw error
    throw new CallsignError('STORE_FAILED', `Cannot use the data folder ${home}: ${messageOf(error)}`)
  }
}
