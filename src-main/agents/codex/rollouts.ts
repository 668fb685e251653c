import { readdir } from 'node:fs/promises'
import { join } from 'node:path'
import { isMissing, namesIn } from '../../files.ts'
import type { SavedConversation } from '../../names/authority.ts'
import type { Environment } from '../../terminals/environment.ts'
import { configFolder } from '../config-folder.ts'
import { jsonLines } from '../json-lines.ts'
import { metaIn, saidIn } from './records.ts'

export const ROLLOUT_FILE = /rollout-\d{4}-\d\d-\d\dT\d\d-\d\d-\d\d-([0-9a-f-]{36})[^/\\]*\.jsonl(\.zst)?$/
const DAY_MS = 24 * 60 * 60 * 1000

export interface Rollout extends SavedConversation {
  path: string
  forkedFrom?: string
  savedAt?: number
  promptedAt?: number
}

export function codexFolder(env: Environment): string {
  return configFolder(env, 'CODEX_HOME', '.codex')
}

/** Rollouts are filed by the local date on which they began, so a moment leaves three days to look in. */
export async function rolloutsAround(time: number, env: Environment): Promise<string[]> {
  const days = [-1, 0, 1].map((offset) => new Date(time + offset * DAY_MS).toISOString().slice(0, 10))
  const folders = days.map((day) => join(codexFolder(env), 'sessions', ...day.split('-')))
  const listed = folders.map(async (folder) => (await namesIn(folder)).map((name) => join(folder, name)))
  return (await Promise.all(listed)).flat()
}

/** A version 7 UUID begins with its time. Any other id could be anywhere. */
async function candidateFiles(id: string, env: Environment): Promise<string[]> {
  const [, high, low] = /^([0-9a-f]{8})-([0-9a-f]{4})-7/.exec(id) ?? []
  if (high !== undefined) return rolloutsAround(Number.parseInt(`${high}${low}`, 16), env)
  if (!/^[0-9a-f]{8}-/.test(id)) return []
  const sessions = join(codexFolder(env), 'sessions')
  const everything = await readdir(sessions, { recursive: true }).catch((error: unknown) => {
    if (isMissing(error)) return []
    throw error
  })
  return everything.map((name) => join(sessions, name))
}

/** `id` may be the beginning of an id, if only one conversation has it. */
export async function readRollout(id: string, env: Environment): Promise<Rollout | undefined> {
  const matching = (await candidateFiles(id, env)).filter((file) => ROLLOUT_FILE.exec(file)?.[1]?.startsWith(id)).sort()
  const [sessionId, rival] = new Set(matching.map((file) => ROLLOUT_FILE.exec(file)?.[1]))
  const [path] = matching
  const isOne = path !== undefined && sessionId !== undefined && rival === undefined
  return isOne ? readRolloutAt(path, sessionId, env) : undefined
}

export async function readRolloutAt(path: string, sessionId: string, env: Environment): Promise<Rollout | undefined> {
  let rollout: Rollout | undefined
  for await (const record of jsonLines(path)) {
    const meta = rollout ? undefined : metaIn(record)
    if (meta?.parent !== undefined && meta.parent !== sessionId) return readRollout(meta.parent, env)
    if (meta) rollout = { sessionId, path, directory: meta.cwd, forkedFrom: meta.forkedFrom, savedAt: meta.at }
    const said = saidIn(record)
    if (rollout && said?.by === 'user') return { ...rollout, firstPrompt: said.text, promptedAt: said.at }
  }
  return rollout
}
