import { setTimeout as sleep } from 'node:timers/promises'
import type { HeldTerminal } from '../../../src-host/host.ts'
import type { MissedReport } from '../../agents/embedded/missed-reports.ts'
import { missedExit } from '../session-note.ts'
import type { PaneProgram } from './pane-program.ts'
import type { Terminal } from './terminal.ts'

/** History's thread reads titles, and a start does not wait long for one that is busy indexing. */
const TITLES_LIMIT_MS = 2000

/**
 * Plays what a terminal and its agents said while no core listened, in order and by the same roads as if one had. Each
 * step is let finish, so that a name binds to its conversation before the agent is seen to turn to another.
 */
export async function catchUp(
  terminal: Terminal,
  program: PaneProgram,
  held: HeldTerminal,
  reports: MissedReport[],
): Promise<void> {
  const { runs } = program
  const steps = [
    ...runs.flatMap((run) =>
      reports
        .filter(({ launch }) => launch === run.launch.secret)
        .map(({ at, payload }) => ({ at, play: () => run.take(payload) })),
    ),
    ...held.missed.flatMap(({ at, event }) =>
      event.type === 'exited' ? [] : { at, play: async () => terminal.receive(event) },
    ),
  ]
  const settled = (): Promise<unknown> => Promise.all(runs.map(({ watcher }) => watcher.settled()))
  for (const run of runs) run.takeUp()
  await settled()
  for (const { at, play } of steps.sort((one, other) => one.at - other.at)) {
    for (const { identity } of runs) identity.setLateness(Date.now() - at)
    await play()
    await settled()
  }
  for (const { identity } of runs) identity.setLateness(0)
  await Promise.all(runs.map(async ({ dialogs }) => dialogs?.caughtUp()))
  await settled()

  const titlesRead = Promise.all(runs.map((run) => run.titlesRead))
  await Promise.race([titlesRead, sleep(TITLES_LIMIT_MS, undefined, { ref: false })])

  const lastExit = missedExit(held)
  if (!lastExit) await program.typedAgents?.refresh()
  await terminal.follow()
  if (!lastExit || !terminal.process || terminal.isLetGo) return
  terminal.receive({ type: 'exited', exit: lastExit })
  await program.exitHandled
}
