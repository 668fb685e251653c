import Database from 'better-sqlite3'
import { existsSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { namesIn } from '../../files.ts'
import type { SavedConversation } from '../../names/authority.ts'
import type { Environment } from '../../terminals/environment.ts'
import { configFolder } from '../config-folder.ts'

const ROOT_SESSION = `
  WITH RECURSIVE line(id, parent_id, directory) AS (
    SELECT id, parent_id, directory FROM session WHERE id = ?
    UNION SELECT s.id, s.parent_id, s.directory FROM session s JOIN line ON s.id = line.parent_id)
  SELECT id AS sessionId, directory FROM line WHERE parent_id IS NULL`

/** Attachments and shell commands add synthetic text, which can come first. */
const FIRST_PROMPT = `
  SELECT p.data ->> 'text' FROM message m JOIN part p ON p.message_id = m.id
  WHERE m.session_id = ? AND m.data ->> 'role' = 'user' AND p.data ->> 'type' = 'text'
    AND NOT coalesce(p.data ->> 'synthetic', 0) AND NOT coalesce(p.data ->> 'ignored', 0)
  ORDER BY m.time_created, m.id, p.id LIMIT 1`

/** This runs on the main thread, and in WAL a reader waits only for a recovery. */
const BUSY_TIMEOUT_MS = 100

/** Each release channel has its own file. */
async function databaseFiles(env: Environment): Promise<string[]> {
  const folder = join(configFolder(env, 'XDG_DATA_HOME', '.local', 'share'), 'opencode')
  const chosen = env['OPENCODE_DB']
  if (chosen) return [resolve(folder, chosen)].filter((path) => existsSync(path))
  return (await namesIn(folder)).filter((name) => /^opencode(-.+)?\.db$/.test(name)).map((name) => join(folder, name))
}

export async function findSession(sessionId: string, env: Environment): Promise<SavedConversation | undefined> {
  for (const path of await databaseFiles(env)) {
    const db = new Database(path, { readonly: true, timeout: BUSY_TIMEOUT_MS })
    try {
      const root = db.prepare<[string], SavedConversation>(ROOT_SESSION).get(sessionId)
      if (!root) continue
      return {
        ...root,
        firstPrompt: db.prepare<[string], string | null>(FIRST_PROMPT).pluck().get(root.sessionId) ?? undefined,
      }
    } finally {
      db.close()
    }
  }
  return undefined
}
