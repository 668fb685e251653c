import type { AgentLink } from './agent-link.ts'
import type { ConversationData } from './authority.ts'
import { Generation } from './generation.ts'
import { IncomingTitles, type TitleSource } from './incoming-titles.ts'
import { JobRunner } from './job-runner.ts'
import { WriteBack } from './write-back.ts'

/** The work that keeps names flowing to and from the agents. */
export interface Naming {
  generation: Generation
  incoming: IncomingTitles
  writeBack: WriteBack
  stop(): Promise<void>
}

export interface NamingOptions extends ConversationData {
  history: TitleSource
  link: AgentLink
  /** Whether the settings allow generated titles. */
  generates: () => boolean
  /** Resolves once the link can find the agents' CLIs. */
  linkReady: Promise<unknown>
}

export function startNaming({ store, names, history, link, generates, linkReady }: NamingOptions): Naming {
  const data = { store, names }
  const generation = new Generation(data, link, generates)
  const incoming = new IncomingTitles(data, history)
  const writeBack = new WriteBack(data, link, history, incoming)
  // A runner each, so that a slow model holds up no rename, and a run of renames holds up no title.
  const runners = [new JobRunner(generation), new JobRunner(writeBack)]
  const wake = (): void => runners.forEach((runner) => runner.wake())
  // Work left from before a restart would use up its attempts on a CLI that cannot be found yet.
  void linkReady.then(() => {
    store.on('commit', wake)
    wake()
  })
  const stop = async (): Promise<void> => {
    incoming.stop()
    await Promise.all(runners.map((runner) => runner.stop()))
  }
  return { generation, incoming, writeBack, stop }
}
