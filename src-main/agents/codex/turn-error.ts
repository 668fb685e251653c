import { z } from 'zod'
import { parseJson } from '../../line-reader.ts'
import type { Environment } from '../../terminals/environment.ts'
import { lastIn } from '../json-lines.ts'
import { readRollout } from './rollouts.ts'

const turnEdge = z.object({
  payload: z.object({
    type: z.enum(['task_started', 'task_complete']),
    error: z.object({ message: z.string() }).nullish(),
  }),
})
const apiError = z.object({ error: z.object({ message: z.string() }) })

/** Codex's status says only that a turn failed. Its rollout says why, often as the API's own JSON. */
export async function lastTurnError(id: string, env: Environment): Promise<string | undefined> {
  const rollout = await readRollout(id, env)
  const edge = rollout && (await lastIn(rollout.path, /"task_/, (record) => turnEdge.safeParse(record).data))
  const message = edge?.payload.error?.message
  return message && (apiError.safeParse(parseJson(message)).data?.error.message ?? message)
}
