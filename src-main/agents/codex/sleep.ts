import { stat } from 'node:fs/promises'
import { z } from 'zod'
import { jsonLines, lastIn } from '../logs/json-lines.ts'
import { SUB_AGENT_AT_WORK, type AgentSleep, type IdleAgent } from '../sleep.ts'
import { isSpeltInFull, savedChoices } from './chat/modes.ts'
import { rolloutsSince, timeOf } from './lineage.ts'
import { metaIn } from './records.ts'
import { readRollout } from './rollouts.ts'

const TURN_EVENTS = ['task_started', 'task_complete', 'turn_aborted'] as const
const turnEvent = z.object({ payload: z.object({ type: z.enum(TURN_EVENTS) }) })

async function parentIn(rollout: string): Promise<string | undefined> {
  for await (const record of jsonLines(rollout)) return metaIn(record)?.parent
  return undefined
}

/** A sub-agent has a rollout of its own, and goes on after its lead's turn has ended. */
async function isWorkingSubAgent(path: string, { sessionId, env, launchedAt }: IdleAgent): Promise<boolean> {
  const parent = (await stat(path)).mtimeMs < launchedAt ? undefined : await parentIn(path)
  if (parent === undefined || (await readRollout(parent, env))?.sessionId !== sessionId) return false
  const wanted = new RegExp(TURN_EVENTS.join('|'))
  const last = await lastIn(path, wanted, (record) => turnEvent.safeParse(record).data?.payload.type)
  return (last ?? 'task_started') === 'task_started'
}

export const codexSleep: AgentSleep = {
  async backgroundWork(agent) {
    for (const path of await rolloutsSince(timeOf(agent.sessionId) ?? 0, agent.env))
      if (await isWorkingSubAgent(path, agent)) return SUB_AGENT_AT_WORK
    return undefined
  },

  /** A resume keeps plan mode by itself. */
  async choicesToResume({ sessionId, env }) {
    const saved = await savedChoices(sessionId, env, false)
    if (saved.permissionMode === undefined || isSpeltInFull(saved.permissionMode)) return saved
    return { whyNot: 'Codex has no flags for the permissions that it has now.' }
  },
}
