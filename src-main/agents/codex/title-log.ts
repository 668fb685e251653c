import { stat } from 'node:fs/promises'
import { join } from 'node:path'
import { z } from 'zod'
import { toTitle } from '../../../src-shared/automatic-names.ts'
import { parseJson } from '../../../src-shared/json.ts'
import { isSameTitle } from '../../conversations/authorship.ts'
import type { Checkpoints } from '../../conversations/history/agent-history.ts'
import type { AgentTitle, TitleLog } from '../../conversations/titles.ts'
import type { Environment } from '../../system/environment.ts'
import { recordTime } from '../logs/json-lines.ts'
import { LogTails, type Fold } from '../logs/log-tail.ts'
import { codexFolder, rolloutsAround } from './lineage.ts'
import { readRollout, readRolloutAt } from './rollouts.ts'

/** Codex appends a line here for every name that a conversation is given, by anyone. */
const INDEX = 'session_index.jsonl'
/** How long before a title the call that set it can have been recorded. */
const TOOL_CALL_LEAD_MS = 10 * 60_000
/** Codex sees that there is no title, then sets its own. The two are tens of milliseconds apart, more under load. */
const CROSSES_FOR_MS = 1000

const indexEntry = z.object({ id: z.string(), thread_name: z.string(), updated_at: recordTime })
const titleCall = z.object({
  timestamp: recordTime,
  payload: z.object({
    name: z.string().endsWith('set_thread_title'),
    arguments: z
      .string()
      .transform(parseJson)
      .pipe(z.object({ title: z.string() })),
  }),
})

type Index = Map<string, AgentTitle[]>
type Calls = { text: string; at: number }[]

const everyTitle: Fold<Index> = {
  wanted: /./,
  begin: () => new Map(),
  step(index, line) {
    const { data: entry } = indexEntry.safeParse(line)
    if (!entry) return
    const title: AgentTitle = { text: entry.thread_name, at: entry.updated_at, by: 'unknown' }
    index.set(entry.id, [...(index.get(entry.id) ?? []), title])
  },
}

const everyCall: Fold<Calls> = {
  wanted: /set_thread_title/,
  begin: () => [],
  step(calls, line) {
    const { data: call } = titleCall.safeParse(line)
    if (call) calls.push({ text: call.payload.arguments.title, at: call.timestamp })
  },
}

/** When its model gives no title, Codex uses the prompt itself, cut short. */
function isCutFrom(prompt: string | undefined, title: string): boolean {
  const [whole, start] = [toTitle(prompt ?? ''), title.replace(/\s*…$/, '')]
  return whole !== undefined && (whole === title || (start !== title && whole.startsWith(start)))
}

export class CodexTitles {
  readonly indexPath: string
  readonly #env: Environment
  /** It is small, and is read afresh in each run. */
  readonly #index = new LogTails<Index>(new Map())
  readonly #calls: LogTails<Calls>
  /** The rollouts that have changed during this run, however long ago they began. */
  readonly #active = new Set<string>()

  constructor(env: Environment, checkpoints: Checkpoints) {
    this.#env = env
    this.indexPath = join(codexFolder(env), INDEX)
    this.#calls = new LogTails(checkpoints)
  }

  index(): Promise<Index> {
    return this.#index.read(this.indexPath, everyTitle)
  }

  async read(sessionId: string, since: number, path?: string): Promise<TitleLog | undefined> {
    // Titles first: one that is seen without the prompt that it followed would pass for a person's.
    const index = await this.index()
    const own = index.get(sessionId) ?? []
    const rollout = await (path ? readRolloutAt(path, sessionId, this.#env) : readRollout(sessionId, this.#env))
    if (rollout?.sessionId !== sessionId) return undefined
    const inherited = index.get(rollout.forkedFrom ?? '') ?? []
    // It asks for a title at a prompt, and only while it has none. That prompt is saved a moment after the rollout.
    const promptedAt = rollout.promptedAt ?? (own[0] ? undefined : rollout.savedAt)
    const asks = promptedAt !== undefined && (!own[0] || own[0].at >= promptedAt)
    // Then a lone title is the agent's whichever way it came, which spares most of history a search for calls.
    const isOwnAnswer = asks && own.length === 1

    const titles: AgentTitle[] = []
    for (const title of own) {
      const isCarried = inherited.some(({ text }) => text === title.text) || isCutFrom(rollout.firstPrompt, title.text)
      if (titles.length === 0 && isCarried) titles.push({ ...title, by: 'nobody' })
      else if (!isOwnAnswer && title.at > since && (await this.#wasSetByModel(title, rollout.path)))
        titles.push({ ...title, by: 'agent' })
      else titles.push(title)
    }
    const shown = titles.at(-1)?.text
    const isInherited = (own.length === 1 && inherited.some(({ text }) => text === shown)) || undefined
    if (!asks) return { titles, shown, isInherited }
    const [first] = titles
    const overwritesForMs = first && first.by !== 'nobody' ? first.at - promptedAt + CROSSES_FOR_MS : 0
    return { titles, shown, isInherited, askedAt: promptedAt, overwritesForMs }
  }

  noteActive(path: string): void {
    this.#active.add(path)
  }

  /** The model has a tool that renames its own conversation or another, and the call is in the caller's rollout. */
  async #wasSetByModel({ text, at }: AgentTitle, ownRollout: string): Promise<boolean> {
    const isCause = (call: Calls[number]): boolean =>
      Math.abs(at - call.at) < TOOL_CALL_LEAD_MS && isSameTitle(call.text, text)
    for (const path of new Set([ownRollout, ...this.#active, ...(await rolloutsAround(at, this.#env))])) {
      const changedAt = (await stat(path).catch(() => undefined))?.mtimeMs ?? 0
      if (changedAt < at - TOOL_CALL_LEAD_MS) continue
      // A neighbour's damaged log is its own problem.
      if ((await this.#calls.read(path, everyCall).catch(() => [])).some(isCause)) return true
    }
    return false
  }
}
