import Database from 'better-sqlite3'
import { randomUUID } from 'node:crypto'
import { appendFileSync, mkdirSync, readFileSync, utimesSync, writeFileSync } from 'node:fs'
import { basename, dirname, join } from 'node:path'
import type { AgentKind } from '../../src-shared/kinds.ts'
import type { Sandbox } from './sandbox.ts'

/*
 * Conversations in each agent's own format, for the cases that a real CLI cannot make on demand.
 * test/agents/history.spec.ts checks the same reading against what the real ones write.
 */

interface Story {
  /** The user's and the agent's messages, in turn. */
  said: string[]
  cwd?: string
  /** Of the last message. */
  at?: number
  /** The agent's own title for it. */
  title?: string
  /** The agent's folder, when it is not the default. */
  store?: string
}

export interface Written {
  sessionId: string
  path: string
  /** Takes one more turn, now. */
  say: (prompt: string, reply: string) => void
}

export const linesOf = (records: object[]) => records.map((record) => `${JSON.stringify(record)}\n`).join('')
const iso = (time: number) => new Date(time).toISOString()

function writeLog(sessionId: string, path: string, at: number, records: object[], turn: (said: string[]) => object[]) {
  mkdirSync(dirname(path), { recursive: true })
  writeFileSync(path, linesOf(records))
  utimesSync(path, at / 1000, at / 1000)
  return { sessionId, path, say: (...said: string[]) => appendFileSync(path, linesOf(turn(said))) }
}

/** Each names the one before it as its parent, and the first names `parent`. */
export function claudeRecords(sessionId: string, cwd: string, said: string[], at: number, parent?: string | null) {
  const uuids = said.map(() => randomUUID())
  return said.map((text, index) => ({
    parentUuid: uuids[index - 1] ?? parent,
    isSidechain: false,
    ...(index % 2 === 0
      ? { type: 'user', message: { role: 'user', content: text }, origin: { kind: 'human' } }
      : { type: 'assistant', message: { role: 'assistant', content: [{ type: 'text', text }] } }),
    uuid: uuids[index]!,
    timestamp: iso(at),
    cwd,
    sessionId,
  }))
}

export function lastUuidIn(transcript: string) {
  return [...readFileSync(transcript, 'utf8').matchAll(/"uuid":"([^"]+)"/g)].at(-1)?.[1] ?? null
}

function claude(box: Sandbox, { said, cwd = box.project, at = Date.now(), title, store }: Story): Written {
  const sessionId = randomUUID()
  const path = join(
    store ?? join(box.home, '.claude'),
    'projects',
    cwd.replace(/[^a-z0-9]/gi, '-'),
    `${sessionId}.jsonl`,
  )
  const titles = title === undefined ? [] : [{ type: 'ai-title', aiTitle: title, sessionId }]
  const records = [{ type: 'permission-mode', sessionId }, ...claudeRecords(sessionId, cwd, said, at, null), ...titles]
  return writeLog(sessionId, path, at, records, (more) =>
    claudeRecords(sessionId, cwd, more, Date.now(), lastUuidIn(path)),
  )
}

function codexRecords(said: string[], at: number) {
  return said.flatMap((text, index) => {
    const [type, role, part] =
      index % 2 === 0 ? ['UserMessage', 'user', 'input_text'] : ['AgentMessage', 'assistant', 'output_text']
    return [
      { type: 'event_msg', payload: { type: 'item_completed', item: { type, content: [{ type: 'text', text }] } } },
      { type: 'response_item', payload: { type: 'message', role, content: [{ type: part, text }] } },
    ].map((record) => ({ timestamp: iso(at), ...record }))
  })
}

export function nameInCodex(
  box: Sandbox,
  id: string,
  title: string,
  at = Date.now(),
  store = join(box.home, '.codex'),
) {
  appendFileSync(join(store, 'session_index.jsonl'), linesOf([{ id, thread_name: title, updated_at: iso(at) }]))
}

interface CodexStory extends Story {
  meta?: object
  /** Makes it a rewind of that conversation, or with `isFork` a fork, which keeps so many bytes of that rollout. */
  base?: { of: Written; bytes: number; isFork?: boolean }
}

function codex(box: Sandbox, story: CodexStory): Written {
  const { said, cwd = box.project, at = Date.now(), title, store = join(box.home, '.codex'), meta, base } = story
  const time = at.toString(16).padStart(12, '0')
  const rolloutId = `${time.slice(0, 8)}-${time.slice(8)}-7${randomUUID().slice(15)}`
  const id = base && !base.isFork ? base.of.sessionId : rolloutId
  const name = `rollout-${iso(at).slice(0, 19).replaceAll(':', '-')}-${[...new Set([id, rolloutId])].join('_')}.jsonl`
  const path = join(store, 'sessions', ...iso(at).slice(0, 10).split('-'), name)
  const injected = { type: 'message', role: 'user', content: [{ type: 'input_text', text: '<environment_context>' }] }
  const lineage = base && {
    forked_from_id: base.isFork ? base.of.sessionId : undefined,
    history_base: { thread_id: basename(base.of.path, '.jsonl').slice(-36), end_byte_offset: base.bytes },
  }
  const records = [
    { timestamp: iso(at), type: 'session_meta', payload: { id, cwd, source: 'cli', ...lineage, ...meta } },
    { timestamp: iso(at), type: 'response_item', payload: injected },
    ...codexRecords(said, at),
  ]
  const written = writeLog(id, path, at, records, (more) => codexRecords(more, Date.now()))
  if (title !== undefined) nameInCodex(box, id, title, at + 1, store)
  return written
}

const OPENCODE_SCHEMA = `
  PRAGMA journal_mode = WAL;
  CREATE TABLE IF NOT EXISTS session (id TEXT PRIMARY KEY, parent_id, directory, title, time_created, time_updated, time_archived, revert);
  CREATE TABLE IF NOT EXISTS message (id TEXT PRIMARY KEY, session_id, time_created, time_updated, data);
  CREATE TABLE IF NOT EXISTS part (id TEXT PRIMARY KEY, message_id, session_id, data);
  CREATE INDEX IF NOT EXISTS messages ON message (session_id, time_created, id);
  CREATE INDEX IF NOT EXISTS parts ON part (message_id, id);`

let lastId = 0

export function inOpenCode(path: string, change: (db: Database.Database) => void) {
  mkdirSync(dirname(path), { recursive: true })
  const db = new Database(path).exec(OPENCODE_SCHEMA)
  db.transaction(change)(db)
  db.close()
}

function opencode(box: Sandbox, story: Story & { parent?: string }): Written {
  const { said, cwd = box.project, at = Date.now(), title = `New session - ${iso(at)}`, parent = null } = story
  const path = join(story.store ?? join(box.home, '.local/share'), 'opencode/opencode.db')
  const sessionId = `ses_${randomUUID().replaceAll('-', '')}`
  const add = (db: Database.Database, texts: string[], time: number) => {
    texts.forEach((text, index) => {
      const id = String(++lastId).padStart(8, '0')
      const role = JSON.stringify({ role: index % 2 === 0 ? 'user' : 'assistant' })
      db.prepare('INSERT INTO message VALUES (?, ?, ?, ?, ?)').run(`msg_${id}`, sessionId, time, time, role)
      const part = JSON.stringify({ type: 'text', text })
      db.prepare('INSERT INTO part VALUES (?, ?, ?, ?)').run(`prt_${id}`, `msg_${id}`, sessionId, part)
    })
    db.prepare('UPDATE session SET time_updated = ? WHERE id = ?').run(time, sessionId)
  }
  inOpenCode(path, (db) => {
    db.prepare('INSERT INTO session VALUES (?, ?, ?, ?, ?, ?, NULL, NULL)').run(sessionId, parent, cwd, title, at, at)
    add(db, said, at)
  })
  return { sessionId, path, say: (...more) => inOpenCode(path, (db) => add(db, more, Date.now())) }
}

export const write = { claude, codex, opencode } satisfies Record<AgentKind, unknown>
