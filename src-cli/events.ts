import { once } from 'node:events'
import { resolveHome } from '../src-main/home.ts'
import { CoreClient } from '../src-main/server/client.ts'
import { changesBetween, type Change } from '../src-shared/events.ts'
import type { Workspace } from '../src-shared/model.ts'

/** Gives what is open, and then each change. It settles when the core has gone. */
export async function streamEvents(write: (event: Change & { time: string; revision: number }) => void): Promise<void> {
  const client = await CoreClient.connect(resolveHome())
  let shown: Workspace | undefined
  const emit = (change: Change): void =>
    write({ ...change, time: new Date().toISOString(), revision: shown?.revision ?? 0 })
  client.on('message', (message) => {
    if (message.type === 'renamed') emit(message)
    if (message.type !== 'workspace') return
    const changes = changesBetween(shown, message.workspace)
    shown = message.workspace
    for (const change of changes) emit(change)
  })
  client.sendText(JSON.stringify({ type: 'watch' }))
  await once(client, 'close')
  emit({ type: 'stopped' })
}
