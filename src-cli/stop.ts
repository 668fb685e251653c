import { setTimeout as sleep } from 'node:timers/promises'
import { version } from '../package.json'
import { busyPanesOf, retireCore } from '../src-client/retire.ts'
import { CoreClient } from '../src-client/socket-client.ts'
import { hostWithNoCore, lookAtHost } from '../src-main/hosting/address.ts'
import type { BusyPane } from '../src-shared/busy.ts'
import type { OutputOf } from '../src-shared/contract/operations.ts'
import { CallsignError, toFailure } from '../src-shared/errors.ts'
import type { Status } from '../src-shared/model.ts'
import { signalIfAlive } from '../src-shared/node/signals.ts'
import { isOlder } from '../src-shared/version-order.ts'
import { callIfRunning } from './call.ts'
import { describeBusy } from './output/describe.ts'
import { openApp } from './open.ts'
import { serve } from './serve.ts'

const CHECK_MS = 50
/** What this command needs to start a core, whichever variables that is to have. */
const OWN_VARIABLES = ['CALLSIGN_HOME', 'ELECTRON_RUN_AS_NODE']

export interface Stopped {
  stopped: true
  /** The panes that were busy, if any was. */
  cutOff?: BusyPane[]
}

export async function stop(home: string): Promise<Stopped> {
  // Only a core knows what the panes are, and can save how far they had got.
  if (!(await callIfRunning('status', {})) && (await hostWithNoCore(home))) {
    const stillAlone = await serve(home, { detach: true }).then(
      () => undefined,
      () => hostWithNoCore(home),
    )
    if (stillAlone) return endHost(home, stillAlone.pid)
  }
  const client = await CoreClient.connect(home)
  // A core waits on a stuck host for ever, and this says what to do about one.
  await lookAtHost(home).catch((error: unknown) => {
    client.close()
    throw error
  })
  const busy = await busyPanesOf(client)
  await retireCore(client, 'stop')
  return { stopped: true, cutOff: busy.length > 0 ? busy : undefined }
}

async function endHost(home: string, pid: number): Promise<Stopped> {
  signalIfAlive(pid, 'SIGTERM')
  while ((await lookAtHost(home))?.pid === pid) await sleep(CHECK_MS)
  return { stopped: true }
}

/** A core that was in the app returns in the app, if this installation has one that can open here. */
export async function restart(home: string): Promise<Status> {
  const client = await CoreClient.connectIfRunning(home)
  if (!client) return serve(home, { detach: true })
  try {
    const core = await client.call('status', {})
    refuseNewer(core)
    const { panes } = await client.call('list', {})
    const isInPane = panes.some(({ id }) => id === process.env['CALLSIGN_PANE'])
    if (!core.host) refuseToCutOff(isInPane, await busyPanesOf(client))
    const old = await handOver(client)
    // Or one pane's virtual environment and keys would be given to every pane from now on.
    if (old && isInPane) takeEnvironment(old.env)
    if (old?.wasInApp) return (await openApp(home, false)).status
  } finally {
    client.close()
  }
  return serve(home, { detach: true })
}

/** A core from before there were hosts can only stop, and says nothing of itself. */
async function handOver(client: CoreClient): Promise<OutputOf<'handOver'> | undefined> {
  try {
    return await retireCore(client, 'handOver')
  } catch (error) {
    if (toFailure(error).code !== 'INVALID_MESSAGE') throw error
    await retireCore(client, 'stop')
    return undefined
  }
}

function takeEnvironment(env: Record<string, string>): void {
  for (const key of Object.keys(process.env)) if (!OWN_VARIABLES.includes(key)) delete process.env[key]
  Object.assign(process.env, env)
}

/** An app updates itself, and a command from npm does not. This version may refuse the newer data, and leave no core. */
function refuseNewer(core: Status): void {
  if (!isOlder(version, core.version)) return
  const message = `This command is Callsign ${version}, and will not replace the newer core, ${core.version}. Use that version's \`callsign restart\`.`
  throw new CallsignError('UNSUPPORTED_PROTOCOL', message)
}

function refuseToCutOff(isInPane: boolean, busy: BusyPane[]): void {
  if (isInPane) {
    const message =
      'This core holds its panes in its own process, so this command would end with it, and start no other. Run it in a terminal outside Callsign.'
    throw new CallsignError('WOULD_LOSE_WORK', message)
  }
  if (busy.length === 0) return
  const message = [
    'This core holds its panes in its own process, so a restart would cut these off:',
    describeBusy(busy),
    'Try again once they are done, or end them with `callsign stop`.',
  ].join('\n')
  throw new CallsignError('WOULD_LOSE_WORK', message)
}
