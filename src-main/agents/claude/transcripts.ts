import { stat } from 'node:fs/promises'
import { basename, dirname, join } from 'node:path'
import { z } from 'zod'
import { namesIn } from '../../files.ts'
import type { SavedConversation } from '../../names/authority.ts'
import type { Environment } from '../../terminals/environment.ts'
import { configFolder } from '../config-folder.ts'
import { jsonLines } from '../json-lines.ts'

const block = z.object({ type: z.string(), text: z.string().optional() })
const entry = z.object({
  type: z.string(),
  cwd: z.string().optional(),
  isMeta: z.boolean().optional(),
  isSidechain: z.boolean().optional(),
  isCompactSummary: z.boolean().optional(),
  origin: z.object({ kind: z.string() }).nullish(),
  message: z.object({ content: z.union([z.string(), z.array(block)]) }).optional(),
})

const MACHINE_TEXT = /^\s*(<(command-|local-command-|bash-|system-reminder>|task-notification>)|\[Request interrupted)/

function promptIn(record: z.infer<typeof entry>): string | undefined {
  if (record.type !== 'user' || record.isMeta || record.isSidechain || record.isCompactSummary) return undefined
  if (record.origin && record.origin.kind !== 'human') return undefined
  const content = record.message?.content ?? []
  const texts = typeof content === 'string' ? [content] : content.flatMap(({ text }) => text ?? [])
  return texts.find((text) => !MACHINE_TEXT.test(text))?.replace(/<\/?pasted_content[^>]*>/g, '')
}

export function claudeFolder(env: Environment): string {
  return configFolder(env, 'CLAUDE_CONFIG_DIR', '.claude')
}

/** Whether Claude Code files the conversations of `cwd` in this project folder. It cuts a name at 200 characters. */
function isFiledUnder(cwd: string, project: string): boolean {
  return cwd.replace(/[^a-zA-Z0-9]/g, '-').slice(0, 200) === project.slice(0, 200)
}

/** The folder's name is a lossy form of the directory, and `/cd` moves the file, so every project is looked in. */
export async function locateTranscript(sessionId: string, env: Environment): Promise<string | undefined> {
  if (!/^[\w-]+$/.test(sessionId)) return undefined
  const projects = join(claudeFolder(env), 'projects')
  const paths = (await namesIn(projects)).map((project) => join(projects, project, `${sessionId}.jsonl`))
  const found = await Promise.allSettled(paths.map((path) => stat(path)))
  return paths.find((_, index) => found[index]?.status === 'fulfilled')
}

export async function findTranscript(sessionId: string, env: Environment): Promise<SavedConversation | undefined> {
  const path = await locateTranscript(sessionId, env)
  if (path === undefined) return undefined
  let directory: string | undefined
  let firstPrompt: string | undefined
  let isHome = false
  for await (const line of jsonLines(path)) {
    const { data: record } = entry.safeParse(line)
    // After `/cd` the first directory is no longer the one that the transcript is filed under.
    if (record?.cwd !== undefined && !isHome) {
      isHome = isFiledUnder(record.cwd, basename(dirname(path)))
      if (isHome || directory === undefined) directory = record.cwd
    }
    firstPrompt ??= record && promptIn(record)
    if (firstPrompt !== undefined && isHome) break
  }
  // Only messages carry a directory, and a transcript with none cannot be resumed.
  return directory === undefined ? undefined : { sessionId, directory, firstPrompt }
}
