import { once } from 'node:events'
import { setTimeout as sleep } from 'node:timers/promises'
import type { BusyPane } from '../src-shared/busy.ts'
import type { OutputOf } from '../src-shared/contract/operations.ts'
import { toFailure } from '../src-shared/errors.ts'
import { isInTurn } from '../src-shared/model.ts'
import { isAlive } from '../src-shared/node/signals.ts'
import type { CoreClient } from './socket-client.ts'

/** A core whose connections have closed is gone; its process id lingers only until its parent collects it. */
const REAP_MS = 2000
const CHECK_MS = 25

/** What the end of a core's panes would cut short. */
export async function busyPanesOf(client: Pick<CoreClient, 'call'>): Promise<BusyPane[]> {
  try {
    return (await client.call('busyPanes', {})).busy
  } catch (error) {
    if (toFailure(error).code !== 'INVALID_MESSAGE') throw error
    // Version 0.2.0 knows only of turns.
    const { panes } = await client.call('list', {})
    return panes.flatMap(({ id, title, state }) => (isInTurn(state) ? { paneId: id, title, doing: state } : []))
  }
}

/** Has a core go, and resolves once it has. Its panes outlast `handOver` only if its `status` has a `host`. */
export async function retireCore<How extends 'stop' | 'handOver'>(
  client: CoreClient,
  how: How,
): Promise<OutputOf<How>> {
  const closed = once(client, 'close')
  const { pid, host } = await client.call('status', {})
  const answer = await client.call<'stop' | 'handOver'>(how, {})
  await closed
  const deadline = performance.now() + REAP_MS
  const going = how === 'stop' && host ? [pid, host.pid] : [pid]
  while (going.some(isAlive) && performance.now() < deadline) await sleep(CHECK_MS)
  return answer as OutputOf<How>
}
