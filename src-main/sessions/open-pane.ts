import type { InputOf, OutputOf } from '../../src-shared/contract/operations.ts'
import type { ChatChoices } from '../agents/chat.ts'
import type { Naming } from '../conversations/naming.ts'
import type { AgentPanes } from '../panes/agent-panes.ts'
import type { Caller } from '../panes/caller.ts'
import { addNewPane, type NewPane } from '../panes/new-pane.ts'
import type { PaneSessions } from '../panes/pane-sessions.ts'
import type { Records } from '../panes/records.ts'
import type { Targets } from '../panes/targets.ts'
import type { Views } from '../panes/views.ts'
import type { Settings } from '../settings/settings.ts'
import type { Environment } from '../system/environment.ts'
import { claimSetup, type Prepared } from '../worktrees/prepare.ts'
import { requireLaunchable } from './launch/launch-intent.ts'
import type { NewProgram } from './launch/new-program.ts'

export interface OpenScope {
  agentPanes: AgentPanes
  caller: Caller
  naming: Naming
  records: Records
  sessions: PaneSessions
  settings: Settings
  targets: Targets
  views: Views
}

interface Opening extends NewProgram, Omit<NewPane, 'content' | 'cwd' | 'startedBy'> {
  prepared: Prepared
  /** All that it will run with, and the part that came from whoever asked. */
  env: Environment
  callerEnv: Environment | undefined
  /** For a terminal's first start. */
  choices?: ChatChoices
}

/** A person may open any number of panes, and agents only as many as the settings allow. */
export function withinLimit<T>(
  { caller, agentPanes }: Pick<OpenScope, 'caller' | 'agentPanes'>,
  open: () => Promise<T>,
  count?: number,
): Promise<T> {
  return caller.starter === undefined ? open() : agentPanes.admit(open, count)
}

/** Saves a new pane in a folder that is ready for it, and starts it. */
export async function openPane(
  { caller, naming, records, sessions, settings, targets, views }: OpenScope,
  { prepared, args, env, callerEnv, choices, ...pane }: Opening,
  place: Pick<InputOf<'spawn'>, 'split' | 'down' | 'tab'>,
): Promise<OutputOf<'spawn'>> {
  const { cwd, setupSkipped, warning } = prepared
  const { content, prompt, resumed } = pane
  const destination = targets.destination(place)
  const setup = claimSetup(records, prepared)
  if (!setup) requireLaunchable({ content, cwd, env, resumeId: resumed?.sessionId, settings: settings.read() })
  const lead = caller.isOverMcp && !place.tab && place.split === undefined ? caller.pane?.id : undefined
  const id = addNewPane(records, naming, { ...pane, cwd, startedBy: caller.starter }, destination, lead)

  const session = sessions.get(id)
  await session.start({ setup, first: { args, callerEnv, prompt }, choices: choices && (async () => choices) })
  if (prompt) session.submitFirstPrompt(prompt)
  return { ...views.pane(id), setupSkipped, warning }
}
