import type { Store } from '../store/store.ts'
import type { AgentLink } from './agent-link.ts'
import type { NameAuthority } from './authority.ts'
import { Generation } from './generation.ts'
import { Incoming } from './incoming.ts'
import { Lane } from './lane.ts'
import { WriteBack } from './write-back.ts'

/** The work that keeps names flowing to and from the agents. */
export interface Naming {
  generation: Generation
  incoming: Incoming
  writeBack: WriteBack
  stop(): Promise<void>
}

export function startNaming(
  store: Store,
  names: NameAuthority,
  link: AgentLink,
  generates: () => boolean,
  linkReady: Promise<unknown> = Promise.resolve(),
): Naming {
  const generation = new Generation(store, names, link, generates)
  const incoming = new Incoming(store, names, link)
  const writeBack = new WriteBack(store, names, link, incoming)
  // A lane each, so that a slow model holds up no rename, and a run of renames holds up no title.
  const lanes = [new Lane(generation), new Lane(writeBack)]
  const wake = (): void => lanes.forEach((lane) => lane.wake())
  // Work left from before a restart would use up its attempts on a CLI that cannot be found yet.
  void linkReady.then(() => {
    store.on('commit', wake)
    wake()
  })
  const stop = async (): Promise<void> => {
    incoming.stop()
    await Promise.all(lanes.map((lane) => lane.stop()))
  }
  return { generation, incoming, writeBack, stop }
}
