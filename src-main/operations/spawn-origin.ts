import type { InputOf } from '../../src-shared/contract/operations.ts'
import { holds, type TabState } from '../../src-shared/tabs.ts'
import { withWorker } from '../../src-shared/workers-layout.ts'
import { ownEnvironment, withConfig, type Environment } from '../system/environment.ts'
import { newId } from '../system/ids.ts'
import { callerPane, isFromAgent, type Context } from './operation.ts'

/* What a new pane takes from the agent that asks for it. */

/** A shell that an agent opened acts for that agent, or a loop in one would get round the limit. */
export function starterOf(context: Context): string | undefined {
  const caller = callerPane(context)
  if (!isFromAgent(context) && caller?.startedBy === undefined) return undefined
  return caller?.id ?? 'mcp'
}

/**
 * An agent replaces some variables for its commands, and Codex leaves an MCP server almost none, so those that the agent
 * itself began with stand behind the request's.
 */
export function inheritedEnvironment(context: Context, given: Environment | undefined): Environment | undefined {
  const caller = isFromAgent(context) ? callerPane(context) : undefined
  if (!caller) return given
  const { typedAgents, callerEnv } = context.supervisor.pane(caller.id)
  return {
    ...withConfig(ownEnvironment(typedAgents?.env ?? callerEnv ?? {}), caller.env),
    ...ownEnvironment(given ?? {}),
  }
}

/** Undefined when the pane is to go elsewhere, or there is no more room beside its lead. */
export function besideLead(
  context: Context,
  tabs: TabState[],
  added: string,
  input: InputOf<'spawn'>,
): TabState[] | undefined {
  const lead = context.overMcp && !input.tab && input.split === undefined ? callerPane(context)?.id : undefined
  const tab = lead === undefined ? undefined : tabs.find((other) => holds(other, lead))
  if (lead === undefined || !tab) return undefined
  const workers = context.panes.all().flatMap(({ id, startedBy }) => (startedBy === lead ? id : []))
  const layout = withWorker(tab.layout, { lead, workers, added }, () => newId('s'))
  return layout === undefined ? undefined : tabs.map((other) => (other === tab ? { ...tab, layout } : other))
}
