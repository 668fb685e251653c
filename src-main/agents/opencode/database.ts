import Database from 'better-sqlite3'
import { basename, dirname, join, resolve } from 'node:path'
import { messageOf } from '../../../src-shared/errors.ts'
import type { SavedConversation } from '../../conversations/authority.ts'
import type { Environment } from '../../system/environment.ts'
import { namesIn } from '../../system/files.ts'
import type { ChatChoices } from '../chat.ts'
import { configFolder } from '../config-folder.ts'

const ROOT_SESSION = `
  WITH RECURSIVE line(id, parent_id, directory) AS (
    SELECT id, parent_id, directory FROM session WHERE id = ?
    UNION SELECT s.id, s.parent_id, s.directory FROM session s JOIN line ON s.id = line.parent_id)
  SELECT id AS sessionId, directory FROM line WHERE parent_id IS NULL`

/** Attachments and shell commands add synthetic text, which can come first. */
const FIRST_PROMPT = `
  SELECT p.data ->> 'text' AS text, m.time_created AS at FROM message m JOIN part p ON p.message_id = m.id
  WHERE m.session_id = ? AND m.data ->> 'role' = 'user' AND p.data ->> 'type' = 'text'
    AND NOT coalesce(p.data ->> 'synthetic', 0) AND NOT coalesce(p.data ->> 'ignored', 0)
  ORDER BY m.time_created, m.id, p.id LIMIT 1`

/** This can run on the main thread, and in WAL a reader waits only for a recovery. */
const BUSY_TIMEOUT_MS = 100

export function dataFolder(env: Environment): string {
  return configFolder(env, 'XDG_DATA_HOME', '.local', 'share')
}

export function databaseFolder(env: Environment): string {
  const usual = join(dataFolder(env), 'opencode')
  return env['OPENCODE_DB'] ? dirname(resolve(usual, env['OPENCODE_DB'])) : usual
}

export function hasTable(db: Database.Database, name: string): boolean {
  return db.prepare('SELECT 1 FROM sqlite_master WHERE name = ?').get(name) !== undefined
}

/** Each release channel has its own. */
export async function databasesIn(env: Environment): Promise<string[]> {
  const [folder, chosen] = [databaseFolder(env), env['OPENCODE_DB']]
  const isDatabase = (name: string): boolean => (chosen ? name === basename(chosen) : /^opencode(-.+)?\.db$/.test(name))
  return (await namesIn(folder)).filter(isDatabase).map((name) => join(folder, name))
}

/** `otherwise` is for a database that has tables, and none of sessions. */
export function queryDatabase<T>(
  path: string,
  query: (db: Database.Database) => T,
  otherwise?: () => T,
): T | undefined {
  const db = new Database(path, { readonly: true, timeout: BUSY_TIMEOUT_MS })
  try {
    if (hasTable(db, 'session')) return query(db)
    // The file is there a moment before its tables are, and the first of them only lists the migrations.
    const isInUse = db
      .prepare(
        "SELECT 1 FROM sqlite_master WHERE type = 'table' AND name NOT LIKE '%migration%' AND name NOT LIKE 'sqlite%'",
      )
      .get()
    return isInUse ? otherwise?.() : undefined
  } finally {
    db.close()
  }
}

/** Gives the first answer that `query` has in any of its databases. One that cannot be read matters only if none has. */
export async function queryDatabases<T>(
  env: Environment,
  query: (db: Database.Database) => T | undefined,
): Promise<T | undefined> {
  let failure: unknown
  for (const path of await databasesIn(env)) {
    try {
      const answer = queryDatabase(path, query)
      if (answer !== undefined) return answer
    } catch (error) {
      failure = new Error(`Cannot read ${path}: ${messageOf(error)}`)
    }
  }
  if (failure) throw failure
  return undefined
}

export function firstPromptOf(
  db: Database.Database,
  sessionId: string,
): { text: string | null; at: number } | undefined {
  return db.prepare<[string], { text: string | null; at: number }>(FIRST_PROMPT).get(sessionId)
}

export function findSession(sessionId: string, env: Environment): Promise<SavedConversation | undefined> {
  return queryDatabases(env, (db) => {
    const root = db.prepare<[string], SavedConversation>(ROOT_SESSION).get(sessionId)
    return root && { ...root, firstPrompt: firstPromptOf(db, root.sessionId)?.text ?? undefined }
  })
}

/** Those of its last prompt. The model is given as `provider/model`. */
export async function choicesOf(sessionId: string, env: Environment): Promise<ChatChoices> {
  const sql = `
    SELECT (data ->> '$.model.providerID') || '/' || (data ->> '$.model.modelID') AS model, data ->> 'agent' AS agent
    FROM message WHERE session_id = ? AND data ->> 'role' = 'user' ORDER BY time_created DESC LIMIT 1`
  type Row = { model: string | null; agent: string | null }
  const row = await queryDatabases(env, (db) => db.prepare<[string], Row>(sql).get(sessionId))
  return { model: row?.model ?? undefined, permissionMode: row?.agent ?? undefined }
}
