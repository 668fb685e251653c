import { stat } from 'node:fs/promises'
import { join } from 'node:path'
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

/** The folder's name is a lossy form of the directory, and `/cd` moves the file, so every project is looked in. */
async function locate(sessionId: string, env: Environment): Promise<string | undefined> {
  if (!/^[\w-]+$/.test(sessionId)) return undefined
  const projects = join(configFolder(env, 'CLAUDE_CONFIG_DIR', '.claude'), 'projects')
  const paths = (await namesIn(projects)).map((project) => join(projects, project, `${sessionId}.jsonl`))
  const found = await Promise.allSettled(paths.map((path) => stat(path)))
  return paths.find((_, index) => found[index]?.status === 'fulfilled')
}

export async function findTranscript(sessionId: string, env: Environment): Promise<SavedConversation | undefined> {
  const path = await locate(sessionId, env)
  if (path === undefined) return undefined
  let directory: string | undefined
  let firstPrompt: string | undefined
  for await (const line of jsonLines(path)) {
    const { data: record } = entry.safeParse(line)
    directory ??= record?.cwd
    firstPrompt = record && promptIn(record)
    if (firstPrompt !== undefined) break
  }
  // Only messages carry a directory, and a transcript with none cannot be resumed.
  return directory === undefined ? undefined : { sessionId, directory, firstPrompt }
}
