import type { SavedConversation } from '../../conversations/authority.ts'
import type { Environment } from '../../system/environment.ts'
import { jsonLines, lastIn } from '../logs/json-lines.ts'
import { rewindIdOf, ROLLOUT_FILE, rolloutsAround, rolloutsSince, timeOf } from './lineage.ts'
import { directoryIn, eventIn, messageIn, metaIn } from './records.ts'

export interface Rollout extends SavedConversation {
  /** After a rewind, the file that Codex goes on writing to. */
  path: string
  forkedFrom?: string
  provider?: string
  savedAt?: number
  promptedAt?: number
}

/** An id that does not begin with its time could be anywhere. */
async function candidateFiles(id: string, env: Environment): Promise<string[]> {
  const time = timeOf(id)
  if (time !== undefined) return rolloutsAround(time, env)
  return /^[0-9a-f]{8}-/.test(id) ? rolloutsSince(0, env) : []
}

function rolloutsOf(id: string, files: string[]): string[] {
  const own = files.filter((file) => ROLLOUT_FILE.exec(file)?.[1]?.startsWith(id))
  return own.sort((one, other) => rewindIdOf(one).localeCompare(rewindIdOf(other)))
}

/** `id` may be the beginning of an id, if only one conversation has it. */
export async function readRollout(id: string, env: Environment): Promise<Rollout | undefined> {
  const matching = rolloutsOf(id, await candidateFiles(id, env))
  const [sessionId, rival] = new Set(matching.map((file) => ROLLOUT_FILE.exec(file)?.[1]))
  const [path] = matching
  const isOne = path !== undefined && sessionId !== undefined && rival === undefined
  const rollout = isOne ? await readRolloutAt(path, sessionId, env) : undefined
  return rollout && rollout.sessionId === sessionId ? asItStands(rollout, env) : rollout
}

/** A rewind can have been filed on any later day, and a resume in another folder moves a conversation for good. */
async function asItStands(first: Rollout, env: Environment): Promise<Rollout> {
  const { sessionId } = first
  const path = rolloutsOf(sessionId, await rolloutsSince(timeOf(sessionId) ?? 0, env)).at(-1) ?? first.path
  const directory = await lastIn(path, /"(turn_context|thread_settings_applied)"/, directoryIn)
  return { ...first, path, directory: directory ?? first.directory }
}

/** How the conversation began. */
export async function readRolloutAt(path: string, sessionId: string, env: Environment): Promise<Rollout | undefined> {
  let rollout: Rollout | undefined
  for await (const record of jsonLines(path)) {
    const meta = rollout ? undefined : metaIn(record)
    if (meta?.parent !== undefined && meta.parent !== sessionId) return readRollout(meta.parent, env)
    if (meta)
      rollout = {
        sessionId,
        path,
        directory: meta.cwd,
        forkedFrom: meta.forkedFrom,
        provider: meta.provider,
        savedAt: meta.at,
      }
    const message = messageIn(eventIn(record))
    if (rollout && message?.by === 'user') return { ...rollout, firstPrompt: message.text, promptedAt: message.at }
  }
  return rollout
}
