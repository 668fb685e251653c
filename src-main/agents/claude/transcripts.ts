import { stat } from 'node:fs/promises'
import { basename, dirname, join } from 'node:path'
import { z } from 'zod'
import type { TranscriptMessage } from '../../../src-shared/history.ts'
import type { SavedConversation } from '../../conversations/authority.ts'
import type { Environment } from '../../system/environment.ts'
import { namesIn } from '../../system/files.ts'
import { configFolder } from '../config-folder.ts'
import { jsonLines, lastIn, recordTime } from '../logs/json-lines.ts'
import { isToolResult } from './branches.ts'

const block = z.object({ type: z.string(), text: z.string().optional() })
const content = z.union([z.string(), z.array(block)])
const origin = z.object({ kind: z.string() }).nullish()
export const transcriptEntry = z.object({
  type: z.string(),
  timestamp: recordTime.optional().catch(undefined),
  cwd: z.string().optional(),
  relocatedCwd: z.string().optional(),
  isApiErrorMessage: z.boolean().optional(),
  isMeta: z.boolean().optional(),
  isSidechain: z.boolean().optional(),
  isCompactSummary: z.boolean().optional(),
  origin,
  message: z.object({ model: z.string().optional(), content }).optional(),
  /** A prompt that is typed during a turn is saved only as this. */
  attachment: z
    .object({ type: z.literal('queued_command'), commandMode: z.literal('prompt'), prompt: content, origin })
    .optional()
    .catch(undefined),
})

const MACHINE_TEXT = /^\s*(<(command-|local-command-|bash-|system-reminder>|task-notification>)|\[Request interrupted)/
/** A command that goes to the model begins with its message, and one of Claude Code's own with its name. */
const CUSTOM_COMMAND =
  /^<command-message>[^<]*<\/command-message>\s*<command-name>([^<]+)<\/command-name>(?:\s*<command-args>([^]*)<\/command-args>)?/

export function asTyped(text: string): string[] {
  const [, command, args = ''] = CUSTOM_COMMAND.exec(text) ?? []
  if (command !== undefined) return [`${command} ${args}`.trim()]
  return MACHINE_TEXT.test(text) ? [] : [text.replace(/<\/?pasted_content[^>]*>/g, '')]
}

type Entry = z.infer<typeof transcriptEntry>

function textsOf(body: z.infer<typeof content> = []): string[] {
  return typeof body === 'string' ? [body] : body.flatMap(({ text }) => text ?? [])
}

/** Claude Code's own words in the model's place, such as an API error, or the filler that it adds on a resume. */
function isSynthetic({ message, isApiErrorMessage }: Entry): boolean {
  return isApiErrorMessage === true || message?.model === '<synthetic>'
}

export function failureIn({ isApiErrorMessage, isSidechain, message }: Entry): string | undefined {
  return isApiErrorMessage && !isSidechain ? textsOf(message?.content).join(' ') : undefined
}

export function messageIn(record: Entry): TranscriptMessage | undefined {
  const { type, message, attachment, timestamp: at } = record
  const body = attachment?.prompt ?? message?.content
  if (body === undefined || record.isMeta || record.isSidechain || record.isCompactSummary) return undefined
  const texts = textsOf(body)
  if (type === 'assistant') return isSynthetic(record) ? undefined : { by: 'agent', text: texts.join('\n\n'), at }
  const isHuman = (type === 'user' || attachment) && ((attachment ?? record).origin?.kind ?? 'human') === 'human'
  const typed = isHuman ? texts.flatMap(asTyped) : []
  return typed.length === 0 ? undefined : { by: 'user', text: typed.join('\n\n'), at }
}

export function claudeFolder(env: Environment): string {
  return configFolder(env, 'CLAUDE_CONFIG_DIR', '.claude')
}

/** Whether Claude Code files the conversations of `cwd` in this project folder. It cuts a name at 200 characters. */
function isFiledUnder(cwd: string, project: string): boolean {
  return cwd.replace(/[^a-zA-Z0-9]/g, '-').slice(0, 200) === project.slice(0, 200)
}

export interface Home {
  directory: string
  /** The directory that the transcript is filed under has been seen. */
  isFiled: boolean
  /** Of the last message. It follows the `cd` of Claude Code's shell. */
  shellDirectory: string
  relocatedTo: string
}

/**
 * A resume in another folder, or `/cd`, moves a conversation, and first shows at a prompt. A `cd` in its shell does not,
 * and first shows in what the command printed.
 */
export function noteDirectory(home: Partial<Home>, record: Entry, project: string): void {
  const { type, cwd, relocatedCwd, message } = record
  // Claude Code repeats this record long after the move.
  if (relocatedCwd && relocatedCwd !== home.relocatedTo) home.directory = home.relocatedTo = relocatedCwd
  if (cwd === undefined) return
  home.directory ??= cwd
  if (!home.isFiled && isFiledUnder(cwd, project)) Object.assign(home, { directory: cwd, isFiled: true })
  const isMachines = record.isMeta || isSynthetic(record) || (record.origin?.kind ?? 'human') !== 'human'
  if (!message || record.isSidechain || isMachines) return
  const isOutput = isToolResult(message.content) || textsOf(message.content)[0]?.startsWith('<bash-')
  if (type === 'user' && !isOutput && cwd !== (home.shellDirectory ?? cwd)) home.directory = cwd
  home.shellDirectory = cwd
}

/** The folder's name is a lossy form of the directory, and `/cd` moves the file, so every project is looked in. */
export async function locateTranscript(sessionId: string, env: Environment): Promise<string | undefined> {
  if (!/^[\w-]+$/.test(sessionId)) return undefined
  const projects = join(claudeFolder(env), 'projects')
  const paths = (await namesIn(projects)).map((project) => join(projects, project, `${sessionId}.jsonl`))
  const times = await Promise.all(
    paths.map((path) =>
      stat(path).then(
        ({ mtimeMs }) => mtimeMs,
        () => -Infinity,
      ),
    ),
  )
  // A project that was renamed can leave an older copy behind.
  const latest = Math.max(...times)
  return latest === -Infinity ? undefined : paths[times.indexOf(latest)]
}

/** Only messages carry a directory, so it is undefined until one has been written. */
export function lastDirectoryIn(path: string): Promise<string | undefined> {
  return lastIn(path, /"cwd"/, (line) => transcriptEntry.safeParse(line).data?.cwd)
}

export async function findTranscript(sessionId: string, env: Environment): Promise<SavedConversation | undefined> {
  const path = await locateTranscript(sessionId, env)
  if (path === undefined) return undefined
  const home: Partial<Home> = {}
  let firstPrompt: string | undefined
  const lastDirectory = await lastDirectoryIn(path)
  for await (const line of jsonLines(path, /"(cwd|relocatedCwd)"/)) {
    const { data: record } = transcriptEntry.safeParse(line)
    if (!record) continue
    noteDirectory(home, record, basename(dirname(path)))
    const message = messageIn(record)
    if (message?.by === 'user') firstPrompt ??= message.text
    // One that ends where it is filed has not moved, which spares most transcripts a whole reading.
    if (firstPrompt !== undefined && home.isFiled && home.directory === lastDirectory) break
  }
  // Only messages carry a directory, and a transcript with none cannot be resumed.
  return home.directory === undefined ? undefined : { sessionId, directory: home.directory, firstPrompt }
}
