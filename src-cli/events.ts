import { once } from 'node:events'
import { readAddress, resolveHome } from '../src-client/address.ts'
import { CoreClient } from '../src-client/socket-client.ts'
import { changesBetween, type Change } from '../src-shared/events.ts'
import type { Workspace } from '../src-shared/model.ts'

type Write = (event: Change & { time: string; revision: number }) => void

/** A new pane is told of with its process, which its host reports a moment after the pane has been saved. */
function awaitsProcess(shown: Workspace | undefined, { panes }: Workspace): boolean {
  const isNew = (paneId: string): boolean => shown !== undefined && !shown.panes.some(({ id }) => id === paneId)
  return panes.some(({ id, state, pid }) => state === 'starting' && pid === undefined && isNew(id))
}

/** Gives what is open, and then each change. It settles when the core has gone. */
export async function streamEvents(write: Write): Promise<void> {
  const home = resolveHome()
  let client: CoreClient | undefined = await CoreClient.connect(home)
  // Each core has a new one.
  const token = readAddress(home)?.token
  let revision = 0
  const emit = (change: Change): void => write({ ...change, time: new Date().toISOString(), revision })
  // A live core drops a reader that has stalled, so only a core that takes no new connection has gone.
  for (let gap = {}; client && readAddress(home)?.token === token; gap = { afterGap: true }) {
    let shown: Workspace | undefined
    client.on('message', (message) => {
      if (message.type === 'renamed') emit(message)
      if (message.type !== 'workspace' || awaitsProcess(shown, message.workspace)) return
      const changes = changesBetween(shown, message.workspace)
      shown = message.workspace
      revision = shown.revision
      for (const change of changes) emit(change.type === 'snapshot' ? { ...change, ...gap } : change)
    })
    client.sendText(JSON.stringify({ type: 'watch' }))
    await once(client, 'close')
    client = shown && (await CoreClient.connectIfRunning(home))
  }
  client?.close()
  emit({ type: 'stopped' })
}
