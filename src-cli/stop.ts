import { setTimeout as sleep } from 'node:timers/promises'
import { busyPanesOf, retireCore } from '../src-client/retire.ts'
import { CoreClient } from '../src-client/socket-client.ts'
import { hostWithNoCore, lookAtHost } from '../src-main/hosting/address.ts'
import type { BusyPane } from '../src-shared/busy.ts'
import { CallsignError, toFailure } from '../src-shared/errors.ts'
import type { Status } from '../src-shared/model.ts'
import { signalIfAlive } from '../src-shared/node/signals.ts'
import { callIfRunning } from './call.ts'
import { describeBusy } from './output/describe.ts'
import { openApp } from './open.ts'
import { serve } from './serve.ts'

const CHECK_MS = 50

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
    const { host } = await client.call('status', {})
    if (!host) refuseToCutOff(await busyPanesOf(client))
    if (await handOver(client)) return (await openApp(home, false)).status
  } finally {
    client.close()
  }
  return serve(home, { detach: true })
}

/** Says whether the core was in the app. One from before there were hosts can only stop. */
async function handOver(client: CoreClient): Promise<boolean> {
  try {
    return (await retireCore(client, 'handOver')).wasInApp
  } catch (error) {
    if (toFailure(error).code !== 'INVALID_MESSAGE') throw error
    await retireCore(client, 'stop')
    return false
  }
}

function refuseToCutOff(busy: BusyPane[]): void {
  if (busy.length === 0) return
  const message = [
    'This core holds its panes in its own process, so a restart would cut these off:',
    describeBusy(busy),
    'Try again once they are done, or end them with `callsign stop`.',
  ].join('\n')
  throw new CallsignError('WOULD_LOSE_WORK', message)
}
