import type { Environment } from '../../system/environment.ts'
import { lastIn } from '../logs/json-lines.ts'
import { eventIn, kindOf } from './records.ts'
import { readRollout } from './rollouts.ts'

const isTurnEdge = (record: unknown): boolean => /^task_(started|complete)$/.test(String(kindOf(record)))

/** Codex's status says only that a turn failed. Its rollout says why. */
export async function lastTurnError(id: string, env: Environment): Promise<string | undefined> {
  const rollout = await readRollout(id, env)
  const edge = rollout && (await lastIn(rollout.path, /"task_/, (record) => (isTurnEdge(record) ? record : undefined)))
  const end = eventIn(edge)
  return end?.type === 'task_complete' ? end.error?.message : undefined
}
