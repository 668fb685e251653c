import type { HeldTerminal, Host } from '../../src-host/host.ts'
import { AGENT_KINDS } from '../../src-shared/kinds.ts'
import { ADAPTERS } from '../agents/adapters.ts'
import type { MissedReport } from '../agents/embedded/missed-reports.ts'
import { newerPanesError } from '../hosting/open-host.ts'
import { closedPaneIds } from '../panes/closed-tabs.ts'
import { addPaneAgain } from '../panes/new-pane.ts'
import type { PaneSessions } from '../panes/pane-sessions.ts'
import type { Records } from '../panes/records.ts'
import type { Session } from '../panes/session.ts'
import { agentFolder } from '../system/home.ts'
import { log, logError } from '../system/log.ts'
import type { AgentRuns } from './agent-runs.ts'
import { ChatSession } from './chat/chat-session.ts'
import type { ChatNote } from './chat/note.ts'
import { NOTE_FORMAT, type Noted, type SessionNote } from './session-note.ts'
import type { TerminalNote } from './terminal/note.ts'
import { TerminalSession } from './terminal/terminal-session.ts'
import { takeLeftUsageFiles } from './terminal/usage-files.ts'

interface AdoptionScope {
  home: string
  host: Host
  records: Records
  sessions: PaneSessions
  agentRuns: AgentRuns
}

const isNoted = (held: HeldTerminal): held is Noted => held.note !== undefined

/** Before anything is touched. */
export function requireAdoptable(held: HeldTerminal[]): void {
  const newer = held.filter(isNoted).find(({ note }) => note.format > NOTE_FORMAT)
  if (newer) throw newerPanesError(newer.note.version)
}

/**
 * Gives each terminal that an earlier core left to its pane, at once. Resolves when each pane has caught up with what
 * happened meanwhile, and what the earlier core was ending has ended. Nothing may be shown or started until then.
 */
export async function adoptTerminals(scope: AdoptionScope, held: HeldTerminal[]): Promise<void> {
  const { home, host, records, sessions, agentRuns } = scope
  const wanted = held.filter(isNoted).filter((terminal) => isWanted(records, terminal))
  // The last, of a pane that was closed and reopened.
  const byPane = new Map(wanted.map((terminal) => [terminal.note.paneId, terminal]))
  const adopted = [...byPane].flatMap(([paneId, terminal]) => {
    const { program } = terminal.note
    if (program && !records.panes.find(paneId)) addPaneAgain(records, paneId, program.pane)
    const catchUp = handOver(sessions.get(paneId), terminal)
    return catchUp ? { paneId, terminal, catchUp } : []
  })
  for (const agent of AGENT_KINDS.filter((kind) => agentRuns.has(kind))) {
    try {
      ADAPTERS[agent].identity?.renewFiles?.({ home, folder: agentFolder(home, agent) })
    } catch (error) {
      logError("renewing an agent's files", error)
    }
  }

  const reports = agentRuns.claimMissedReports()
  const leftOver = held.filter((terminal) => !adopted.some((one) => one.terminal === terminal))
  await Promise.all([
    ...adopted.map(async ({ paneId, catchUp }) => {
      const own = reports.filter(({ launch }) => agentRuns.paneOf(launch) === paneId)
      await catchUp(own)
      // Without waiting for other panes, or a core that died meanwhile would have the next play them on top of the note.
      agentRuns.removeMissedReports(own)
    }),
    ...leftOver.map((terminal) => endLeftOver(host, terminal)),
  ])
  agentRuns.removeMissedReports(reports)
  await takeLeftUsageFiles(home, records, agentRuns.launches)
  if (held.length > 0) log('panes adopted', { adopted: adopted.length, ended: leftOver.length })
}

/** Returns the next step. Undefined when the pane has been switched to another mode since. */
function handOver(session: Session, held: Noted): ((reports: MissedReport[]) => Promise<void>) | undefined {
  if (session instanceof ChatSession && held.note.isChat) {
    session.adopt(held as Noted<ChatNote>)
    return () => session.catchUp(held as Noted<ChatNote>).then(() => session.queue.caughtUp())
  }
  if (!(session instanceof TerminalSession) || held.note.isChat) return undefined
  session.adopt(held as Noted<TerminalNote>)
  return (reports) => session.catchUp(held as Noted<TerminalNote>, reports).then(() => session.queue.caughtUp())
}

/** A process whose pane the database has lost, as by going back to a backup, is still someone's work. */
function isWanted(records: Records, { note, pid, exit }: Noted): boolean {
  // A note can speak of a program before the host has said that it could not be started.
  if (note.isEnding || (note.program && pid === undefined && !exit)) return false
  if (records.panes.find(note.paneId)) return true
  return pid !== undefined && note.program !== undefined && !closedPaneIds(records).includes(note.paneId)
}

async function endLeftOver(host: Host, { id, pid, note }: HeldTerminal): Promise<void> {
  const plan = (note as SessionNote | undefined)?.program?.plan
  await host.end(id, pid && plan?.launch ? [pid] : [], plan?.isShell ?? false)
  host.close(id)
}
