import { readFile, stat } from 'node:fs/promises'
import { join } from 'node:path'
import { z } from 'zod'
import { parseJson } from '../../../src-shared/json.ts'
import type { Checkpoints, LogEntry } from '../../conversations/history/agent-history.ts'
import type { AgentTitle, TitleAuthor, TitleLog } from '../../conversations/titles.ts'
import type { Environment } from '../../system/environment.ts'
import { namesIn } from '../../system/files.ts'
import { recordTime, type LogPiece, type LogPosition } from '../logs/json-lines.ts'
import { LogTails, type Fold } from '../logs/log-tail.ts'
import { claudeFolder, lastDirectoryIn, locateTranscript } from './transcripts.ts'

const titleRecord = z.union([
  z.object({ type: z.literal('custom-title'), customTitle: z.string() }),
  z.object({ type: z.literal('ai-title'), aiTitle: z.string() }),
  z.object({
    type: z.literal('system'),
    commandRun: z.object({ command: z.literal('rename'), args: z.string().trim().min(1) }),
  }),
])
const message = z.object({ session_id: z.string() })
/** Beside the transcript: the latest custom title, and who set it. */
const sidecar = z.object({ customTitle: z.string(), by: z.string(), at: recordTime })
const liveSession = z.object({ sessionId: z.string(), name: z.string() })

interface Recorded {
  automatic?: string
  /** Each change of the custom title, oldest first. */
  customs: string[]
  /** In a fork: the titles that it began with. */
  carried?: (string | undefined)[]
  /** The last `/rename`, as it was typed. */
  typed?: string
}

/** Claude Code writes the sidecar at once, and the transcript within this. */
const FLUSH_MS = 1000

export function sidecarOf(transcript: string): string {
  return join(transcript.replace(/\.jsonl$/, ''), 'custom-title.json')
}

async function readJson<T>(path: string, schema: z.ZodType<T>): Promise<T | undefined> {
  return schema.safeParse(parseJson(await readFile(path, 'utf8').catch(() => ''))).data
}

function fold(recorded: Recorded, line: unknown, sessionId: string): void {
  const isCopied = (message.safeParse(line).data?.session_id ?? sessionId) !== sessionId
  if (isCopied) recorded.carried ??= [recorded.automatic, recorded.customs.at(-1)]
  const { data: record } = titleRecord.safeParse(line)
  if (record?.type === 'custom-title' && record.customTitle !== recorded.customs.at(-1))
    recorded.customs.push(record.customTitle)
  if (record?.type === 'ai-title') recorded.automatic = record.aiTitle
  if (record?.type === 'system') recorded.typed = record.commandRun.args
}

function titlesOf(sessionId: string): Fold<Recorded> {
  return {
    // A fork's copied messages keep their parent's id in `session_id`.
    wanted: new RegExp(`-title"|"commandRun"|"session_id":"(?!${sessionId})`),
    begin: () => ({ customs: [] }),
    step: (recorded, line) => fold(recorded, line, sessionId),
  }
}

function authorOf({ by, customTitle }: z.infer<typeof sidecar>): TitleAuthor {
  // `command` is a /rename given to a headless run.
  if (by === 'user' || by === 'command') return 'person'
  return by === 'carried' || / \(Branch( \d+)?\)$/.test(customTitle) ? 'nobody' : 'agent'
}

export class ClaudeTitles {
  readonly #env: Environment
  readonly #tails: LogTails<Recorded>

  constructor(env: Environment, checkpoints: Checkpoints) {
    this.#env = env
    this.#tails = new LogTails(checkpoints)
  }

  async read(sessionId: string, knownPath?: string): Promise<TitleLog | undefined> {
    const path = knownPath ?? (await locateTranscript(sessionId, this.#env))
    if (path === undefined) return undefined
    const log = await this.#readAt(path, sessionId)
    if (!log.titles.some(({ by }) => by === 'stranger')) return log
    // A fork's log begins with its parent's title, and only the messages that are written a moment later show that.
    const hasMessage = await lastDirectoryIn(path)
    if (hasMessage) return this.#readAt(path, sessionId)
    return { ...log, titles: log.titles.filter(({ by }) => by !== 'stranger') }
  }

  /** Notes the titles in a transcript that is being read for its messages, which spares it a second reading. */
  overhear({ key, sessionId }: LogEntry, pieces: AsyncIterable<LogPiece>, from?: LogPosition): AsyncIterable<LogPiece> {
    return this.#tails.overhear(key, titlesOf(sessionId), pieces, from)
  }

  async #readAt(path: string, sessionId: string): Promise<TitleLog> {
    const { mtimeMs } = await stat(path)
    const { automatic, customs, carried = [], typed } = await this.#tails.read(path, titlesOf(sessionId))
    const latest = await readJson(sidecarOf(path), sidecar)

    const titles: AgentTitle[] =
      automatic === undefined || carried.includes(automatic) ? [] : [{ text: automatic, at: 0, by: 'agent' }]
    if (latest) {
      const text = await this.#withoutSuffix(sessionId, latest.customTitle, typed)
      titles.push({ text, at: latest.at, by: authorOf(latest) })
    }
    // A title that the sidecar does not account for, unless the transcript has yet to catch up with the sidecar.
    const custom = customs.at(-1)
    const isUnexplained = custom !== latest?.customTitle && (!latest || mtimeMs > latest.at + FLUSH_MS)
    if (custom !== undefined && isUnexplained) {
      const isRepeat = carried.includes(custom) || customs.indexOf(custom) < customs.length - 1
      titles.push({ text: custom, at: 0, by: isRepeat ? 'nobody' : 'stranger' })
    }
    const isCarried = latest && latest.customTitle === custom ? authorOf(latest) === 'nobody' : carried.includes(custom)
    return { titles, shown: custom ?? automatic, isInherited: (custom !== undefined && isCarried) || undefined }
  }

  /** A name that another running session has becomes `name-snoopy-goose`, and is saved so, as the user's. */
  async #withoutSuffix(sessionId: string, title: string, typed: string | undefined): Promise<string> {
    const base = /^(.+)-[a-z]+-[a-z]+$/.exec(title)?.[1]
    if (base === undefined || title === typed) return title
    if (base === typed) return base
    const registry = join(claudeFolder(this.#env), 'sessions')
    const live = await Promise.all((await namesIn(registry)).map((name) => readJson(join(registry, name), liveSession)))
    return live.some((other) => other?.name === base && other.sessionId !== sessionId) ? base : title
  }
}
