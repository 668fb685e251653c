import { z } from 'zod'
import type { StatedCost } from '../../conversations/usage.ts'
import type { Environment } from '../../system/environment.ts'
import type { AgentUsage } from '../usage.ts'
import { queryDatabases } from './database.ts'

const pluginEntry = z.object({
  model: z.string().optional(),
  contextTokens: z.number().nullable(),
  contextWindow: z.number().optional(),
  /** There only so that a change of it is a reason to ask the database. */
  cost: z.number().optional(),
})
export type PluginEntry = z.infer<typeof pluginEntry>

/** A session's total leaves out its sub-agents, and in a fork it has the messages that were copied, which are older. */
const OWN_COST = `
  WITH RECURSIVE family(id, cost) AS (
    SELECT id, cost FROM session WHERE id = :id
    UNION SELECT s.id, s.cost FROM session s JOIN family ON s.parent_id = family.id)
  SELECT (SELECT total(cost) FROM family) - (
    SELECT total(data ->> 'cost') FROM message WHERE session_id = :id AND time_created < session.time_created
  ) FROM session WHERE id = :id`

/** Less is what is left of subtracting fractions. */
const LEAST_USD = 1e-9

async function readCost(id: string, env: Environment): Promise<StatedCost | undefined> {
  const usd = await queryDatabases(env, (db) => {
    const hasCosts = db.prepare("SELECT 1 FROM pragma_table_info('session') WHERE name = 'cost'").get()
    return hasCosts ? db.prepare<{ id: string }, number>(OWN_COST).pluck().get({ id }) : undefined
  })
  // It counts 0 for a model that it has no price for.
  return usd !== undefined && usd > LEAST_USD ? { tally: 'database', usd } : undefined
}

/** Its plugin states the model and the context, and its database the cost. It knows of no plan. */
export const opencodeUsage: AgentUsage = {
  readEntry(raw) {
    const { data } = pluginEntry.safeParse(raw)
    return data && { ...data, cost: undefined }
  },
  readCost,
}
