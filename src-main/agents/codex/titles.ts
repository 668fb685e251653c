import { stat } from 'node:fs/promises'
import { join } from 'node:path'
import { z } from 'zod'
import { toTitle } from '../../../src-shared/automatic-names.ts'
import { parseJson } from '../../line-reader.ts'
import type { AgentTitle, TitleLog } from '../../names/agent-link.ts'
import { isSameTitle } from '../../names/authorship.ts'
import type { Environment } from '../../terminals/environment.ts'
import { FolderWatch } from '../folder-watch.ts'
import { recordTime } from '../json-lines.ts'
import { LogTail } from '../log-tail.ts'
import type { OnTitleChange, TitleStore } from '../naming.ts'
import { codexFolder, readRollout, rolloutsAround } from './rollouts.ts'

/** Codex appends a line here for every name that a conversation is given, by anyone. */
const INDEX = 'session_index.jsonl'
/** How long before a title the call that set it can have been recorded. */
const TOOL_CALL_LEAD_MS = 10 * 60_000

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

function foldEntry(index: Index, line: unknown): void {
  const { data: entry } = indexEntry.safeParse(line)
  if (entry)
    index.set(entry.id, [
      ...(index.get(entry.id) ?? []),
      { text: entry.thread_name, at: entry.updated_at, by: 'unknown' },
    ])
}

function foldCall(calls: Calls, line: unknown): void {
  const { data: call } = titleCall.safeParse(line)
  if (call) calls.push({ text: call.payload.arguments.title, at: call.timestamp })
}

/** When its model gives no title, Codex uses the prompt itself, cut short. */
function isCutFrom(prompt: string | undefined, title: string): boolean {
  const [whole, start] = [toTitle(prompt ?? ''), title.replace(/\s*…$/, '')]
  return whole !== undefined && (whole === title || (start !== title && whole.startsWith(start)))
}

export class CodexTitles implements TitleStore {
  readonly #env: Environment
  readonly #onChange: OnTitleChange
  readonly #index: LogTail<Index>
  readonly #calls = new Map<string, LogTail<Calls>>()
  readonly #reported = new WeakSet<AgentTitle>()
  readonly #watch = new FolderWatch(() => this.#changed())

  constructor(env: Environment, onChange: OnTitleChange) {
    this.#env = env
    this.#onChange = onChange
    this.#index = new LogTail<Index>(join(codexFolder(env), INDEX), /./, () => new Map(), foldEntry)
  }

  async read(sessionId: string, since: number): Promise<TitleLog | undefined> {
    const rollout = await readRollout(sessionId, this.#env)
    if (rollout?.sessionId !== sessionId) return undefined
    const index = await this.#index.read()
    const inherited = index.get(rollout.forkedFrom ?? '') ?? []
    const titles: AgentTitle[] = []
    for (const title of index.get(sessionId) ?? []) {
      const isCarried = inherited.some(({ text }) => text === title.text) || isCutFrom(rollout.firstPrompt, title.text)
      if (titles.length === 0 && isCarried) titles.push({ ...title, by: 'nobody' })
      else if (title.at > since && (await this.#wasSetByModel(title, rollout.path)))
        titles.push({ ...title, by: 'agent' })
      else titles.push(title)
    }
    // It asks for a title at a prompt, and only while the conversation has none.
    const [first] = titles
    const { promptedAt } = rollout
    const asks = promptedAt !== undefined && (!first || first.at >= promptedAt)
    return { titles, shown: titles.at(-1)?.text, askedAt: asks ? promptedAt : undefined }
  }

  watch(): void {
    if (this.#watch.add(codexFolder(this.#env), (name) => name === INDEX)) this.#watch.note(INDEX)
  }

  close(): void {
    this.#watch.close()
  }

  /** The model has a tool that renames its own conversation or another, and the call is in the caller's rollout. */
  async #wasSetByModel({ text, at }: AgentTitle, ownRollout: string): Promise<boolean> {
    for (const path of new Set([ownRollout, ...this.#calls.keys(), ...(await rolloutsAround(at, this.#env))])) {
      const changedAt = (await stat(path).catch(() => undefined))?.mtimeMs ?? 0
      if (changedAt < at - TOOL_CALL_LEAD_MS) continue
      const tail = this.#calls.get(path) ?? new LogTail<Calls>(path, /set_thread_title/, () => [], foldCall)
      this.#calls.set(path, tail)
      const isCause = (call: Calls[number]): boolean =>
        Math.abs(at - call.at) < TOOL_CALL_LEAD_MS && isSameTitle(call.text, text)
      if ((await tail.read()).some(isCause)) return true
    }
    return false
  }

  async #changed(): Promise<void> {
    for (const [sessionId, titles] of await this.#index.read()) {
      const last = titles.at(-1)
      if (!last || this.#reported.has(last)) continue
      this.#reported.add(last)
      this.#onChange(sessionId, last.text)
    }
  }
}
