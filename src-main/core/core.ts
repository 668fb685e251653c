import { chmodSync, mkdirSync } from 'node:fs'
import { version } from '../../package.json'
import { readAddress } from '../../src-client/address.ts'
import { ScreenThread } from '../../src-host/screens/screen-thread.ts'
import { CallsignError, messageOf } from '../../src-shared/errors.ts'
import type { CoreMessage } from '../../src-shared/protocol.ts'
import { ADAPTERS } from '../agents/adapters.ts'
import { History } from '../conversations/history/history.ts'
import { startNaming, type Naming } from '../conversations/naming.ts'
import type { Services } from '../operations/operation.ts'
import { AgentPanes } from '../panes/agent-panes.ts'
import { recordsIn } from '../panes/records.ts'
import { Restore } from '../panes/restore.ts'
import { Views } from '../panes/views.ts'
import { Connection } from '../server/connection.ts'
import { OpenWindows } from '../server/open-windows.ts'
import { servePage } from '../server/page-server.ts'
import { stayReachable } from '../server/reachable.ts'
import { writeShellHooks } from '../sessions/launch/shell-hooks.ts'
import { Agents } from '../sessions/terminal/agent-link.ts'
import { Supervisor } from '../sessions/terminal/supervisor.ts'
import { Settings } from '../settings/settings.ts'
import { keepBackups } from '../store/backup-schedule.ts'
import { HomeLock } from '../store/lock.ts'
import { Store } from '../store/store.ts'
import { BUNDLES } from '../system/bundles.ts'
import { homePaths } from '../system/home.ts'
import { newSecret } from '../system/ids.ts'
import { log, logTo } from '../system/log.ts'
import { learnLoginEnvironment } from '../system/login-environment.ts'
import { writeShim } from '../system/write-shim.ts'
import { Checkouts } from '../worktrees/checkouts.ts'

export interface Core {
  connect(send: (message: CoreMessage) => void): Connection
  /** Ends the panes' processes and lets go of the data folder. Everything is saved already. */
  stop(): Promise<void>
}

export interface CoreOptions {
  home: string
  port?: number
  /** A client has asked the core to stop. The host calls `stop`, then exits. */
  onStopRequest: () => void
}

export async function startCore({ home, port, onStopRequest }: CoreOptions): Promise<Core> {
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
    const login = learnLoginEnvironment()
    const environmentKnown = login.known
    cleanups.push(() => login.cancel())
    const records = recordsIn(new Store(paths.database))
    const { store, names } = records
    cleanups.push(() => store.close())
    const history = new History({ store, names, paths, agents: ADAPTERS, environmentKnown })
    // The last backup is taken after history's last write.
    cleanups.push(
      keepBackups(store, () => history.backUp()),
      () => history.close(),
    )
    const settings = new Settings(paths.settings)
    cleanups.push(() => settings.close())
    const screens = new ScreenThread()
    screens.follow(settings)
    cleanups.push(() => screens.close())
    const checkouts = new Checkouts(records)
    cleanups.push(() => checkouts.close())
    const link = new Agents(home, settings, (handle) => supervisor.paneHolding(handle))
    const generates = (): boolean => settings.read().naming.generate
    const naming: Naming = startNaming({ store, names, history, link, generates, linkReady: environmentKnown })
    const supervisor: Supervisor = new Supervisor({ home, records, screens, naming, settings, environmentKnown })
    cleanups.push(() => Promise.all([naming.stop(), supervisor.stop()]))
    history.beforeSaving((sessionIds) => supervisor.launches.lookAgainAt(sessionIds))
    const writeRunFiles = (): void => {
      writeShim(paths.bin, 'callsign', BUNDLES.cli)
      writeShellHooks(home)
    }
    writeRunFiles()

    const restore = new Restore(records, supervisor)
    const previous = readAddress(home)
    const [token, pageToken] = [newSecret(), previous?.pageToken ?? newSecret()]
    const services: Services = {
      ...records,
      home,
      checkouts,
      environmentKnown,
      history,
      settings,
      naming,
      restore,
      screens,
      supervisor,
      views: new Views(records, supervisor, restore, checkouts),
      windows: new OpenWindows(),
      agentPanes: new AgentPanes(records.panes, settings),
      status: () => ({ pid: process.pid, version, home, url: `http://127.0.0.1:${page.port}/?token=${pageToken}` }),
      requestStop: onStopRequest,
    }
    supervisor.on('rest', (paneId) => {
      const pane = services.views.workspace().panes.find(({ id }) => id === paneId)
      if (pane) checkouts.noteRest(pane.cwd)
    })
    supervisor.on('writing', (conversation) => history.lookAgain(conversation))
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
