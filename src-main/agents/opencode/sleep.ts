import { z } from 'zod'
import { SUB_AGENT_AT_WORK, type AgentSleep } from '../sleep.ts'
import { atStart } from './chat/choices.ts'
import { choicesOf, queryDatabases } from './database.ts'

/** Its last message is a prompt, or a step that is not finished. */
const WORKING_SUB_AGENT = `
  WITH RECURSIVE below(id) AS (
    SELECT id FROM session WHERE parent_id = ? UNION SELECT s.id FROM session s JOIN below ON s.parent_id = below.id)
  SELECT 1 FROM below JOIN message m
    ON m.id = (SELECT id FROM message WHERE session_id = below.id ORDER BY time_created DESC, id DESC LIMIT 1)
  WHERE m.time_created >= ? AND m.data ->> '$.time.completed' IS NULL AND m.data ->> 'error' IS NULL`

const prompted = z.object({ promptedModelLabel: z.string() })

export const opencodeSleep: AgentSleep = {
  async backgroundWork({ sessionId, env, launchedAt }) {
    const found = await queryDatabases(env, (db) => db.prepare(WORKING_SUB_AGENT).get(sessionId, launchedAt))
    return found === undefined ? undefined : SUB_AGENT_AT_WORK
  },

  /** A resume takes the model of the last prompt, whatever its arguments say. The screen gives only a label. */
  async choicesToResume({ sessionId, env, usageEntry }, { model: shown, permissionMode }) {
    const { model, permissionMode: savedAgent } = await choicesOf(sessionId, env)
    const label = prompted.safeParse(usageEntry).data?.promptedModelLabel
    if (shown !== model && shown !== label)
      return { whyNot: 'Its model may have been changed, and OpenCode saves that only with a prompt.' }
    // With `--auto` that word follows its agent's label. The label does not tell which letters of the id are capitals.
    const agentLabel = permissionMode?.replace(/ auto$/, '').toLowerCase()
    const agents = [savedAgent, ...atStart.permissionModes.map(({ id }) => id)]
    const agent = agents.find((id) => id?.toLowerCase() === agentLabel)
    if (agent === undefined && agentLabel !== undefined)
      return { whyNot: 'Its agent has been changed, and OpenCode saves that only with a prompt.' }
    return { model, permissionMode: agent }
  },
}
