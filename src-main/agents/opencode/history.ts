import type Database from 'better-sqlite3'
import { basename, join } from 'node:path'
import { z } from 'zod'
import { PAGE_ITEMS } from '../../../src-shared/chat.ts'
import { messageOf } from '../../../src-shared/errors.ts'
import type { TranscriptMessage } from '../../../src-shared/history.ts'
import { parseJson } from '../../../src-shared/json.ts'
import type { ItemList } from '../../conversations/chat/item-list.ts'
import { SUB_AGENTS_READ } from '../../conversations/chat/items.ts'
import {
  countMessage,
  UNKNOWN_FORMAT,
  type AgentHistory,
  type LogEntry,
  type LogListing,
  type MessageBatch,
  type ReadProgress,
} from '../../conversations/history/agent-history.ts'
import { brokenLinkTo, fileSignature } from '../../system/files.ts'
import { FolderWatch } from '../../system/folder-watch.ts'
import { MAX_LINE_BYTES } from '../logs/json-lines.ts'
import { readSavedItems } from './chat/saved.ts'
import { databaseFolder, databasesIn, dataFolder, queryDatabase, queryDatabases } from './database.ts'
import { readTitles } from './title-log.ts'

/** A rename does not change a session's time, and a reply that is still coming changes only its message's. */
const SESSIONS = `
  SELECT id, time_updated AS changedAt, time_archived IS NOT NULL AS archived, json_array(
    time_updated, time_archived, title, directory, revert,
    (SELECT id || time_updated FROM message WHERE session_id = s.id ORDER BY time_created DESC, id DESC LIMIT 1)
  ) AS version
  FROM session s WHERE parent_id IS NULL`
const MESSAGES = 'SELECT id, time_created AS at FROM message WHERE session_id = ? ORDER BY time_created, id'
const SESSION =
  "SELECT directory, iif(json_valid(revert), revert ->> 'messageID', NULL) AS undoneFrom FROM session WHERE id = ?"
/** A prompt's `summary` is its diffs, which can be huge, and a compaction's is `true`. */
const ABOUT = `
  SELECT data ->> 'role' AS role, json_type(data, '$.summary') IS 'true' AS isSummary,
    coalesce(data ->> '$.error.data.message', data ->> '$.error.name') AS failure
  FROM message WHERE id = ? AND json_valid(data)`
const PARTS = `SELECT data FROM part WHERE message_id = ? AND octet_length(data) <= ${MAX_LINE_BYTES} ORDER BY id`

/** A piece ends after this much text, and a message with none still counts for some. */
const PIECE_LENGTH = 2 * 1024 * 1024
const MESSAGE_WEIGHT = 10_000

/** Attachments and shell commands add text that nobody said. */
const textPart = z
  .object({
    type: z.literal('text'),
    text: z.string(),
    synthetic: z.unknown().optional(),
    ignored: z.unknown().optional(),
  })
  .refine(({ synthetic, ignored }) => !synthetic && !ignored)

/** The last prompt and its replies can still grow, so each reading goes back to where that prompt begins. */
type OwnProgress = ReadProgress & { again?: { index: number; id: string; count: number } }

type About = { role: string | null; isSummary: number; failure: string | null }

function messageReader(db: Database.Database): (id: string) => Partial<About> & { text: string } {
  const [about, parts] = [db.prepare<[string], About>(ABOUT), db.prepare<[string], string>(PARTS).pluck()]
  return (id) => {
    const texts = Array.from(parts.iterate(id), (data) => textPart.safeParse(parseJson(data)).data?.text ?? [])
    return { ...about.get(id), text: texts.flat().join('\n\n') }
  }
}

type SessionRow = { directory: string; undoneFrom: string | null }

const databaseOf = ({ key, sessionId }: LogEntry): string => key.slice(0, -sessionId.length - 1)

/** The database is closed between pieces, so that OpenCode's log is never held open for long. */
function* readSession(entry: LogEntry, before: OwnProgress | undefined): Generator<MessageBatch> {
  const [path, { sessionId, changedAt }] = [databaseOf(entry), entry]
  const {
    stored = [],
    directory,
    undoneFrom,
  } = queryDatabase(path, (db) => ({
    stored: db.prepare<[string], { id: string; at: number }>(MESSAGES).all(sessionId),
    ...db.prepare<[string], SessionRow>(SESSION).get(sessionId),
  })) ?? {}
  // An undo only marks its place, so that a redo can bring the messages back. The next prompt deletes them.
  const undoneAt = stored.findIndex(({ id }) => id === undoneFrom)
  const messages = undoneAt === -1 ? stored : stored.slice(0, undoneAt)
  const rewoundAt = undoneAt === -1 ? undefined : changedAt
  const again = before?.again && messages[before.again.index]?.id === before.again.id ? before.again : undefined
  const firstPrompt = again?.count ? before?.firstPrompt : undefined
  const progress: OwnProgress = { count: again?.count ?? 0, bytes: 0, directory, firstPrompt, rewoundAt, again }

  let index = again?.index ?? 0
  do {
    const batch: TranscriptMessage[] = []
    const readPiece = (db: Database.Database): true => {
      const read = messageReader(db)
      for (let length = 0; length < PIECE_LENGTH && index < messages.length; index++) {
        const { id = '', at = 0 } = messages[index] ?? {}
        const { role, isSummary, failure, text } = read(id)
        length += text.length + MESSAGE_WEIGHT
        if (isSummary) continue
        if (role !== 'user' && role !== 'assistant') {
          progress.problem = UNKNOWN_FORMAT
        } else if (/\S/.test(text)) {
          if (role === 'user') progress.again = { index, id, count: progress.count }
          batch.push(countMessage(progress, { by: role === 'user' ? 'user' : 'agent', text, at }))
        }
        progress.failure = failure ?? progress.failure
      }
      return true
    }
    if (!queryDatabase(path, readPiece)) return
    yield { progress: { ...progress, activeAt: changedAt }, messages: batch }
  } while (index < messages.length)
}

function readItems(db: Database.Database, sessionId: string, items: ItemList, part: 'whole' | 'end'): void {
  const idsIn = (session: string): string[] => db.prepare<[string], string>(MESSAGES).pluck().all(session)
  const [all, { undoneFrom } = { undoneFrom: null }] = [
    idsIn(sessionId),
    db.prepare<[string], SessionRow>(SESSION).get(sessionId),
  ]
  const kept = undoneFrom && all.includes(undoneFrom) ? all.slice(0, all.indexOf(undoneFrom)) : all
  const subAgents = readSavedItems(db, part === 'end' ? kept.slice(-PAGE_ITEMS) : kept, items)
  for (const [child, itemId] of part === 'whole' ? subAgents.slice(-SUB_AGENTS_READ) : [])
    readSavedItems(db, idsIn(child).slice(-PAGE_ITEMS), items.stepsOf(itemId))
}

function sessionsIn(path: string): LogEntry[] {
  type Row = { id: string; changedAt: number; archived: number; version: string }
  const refuse = (): never => {
    throw new Error(UNKNOWN_FORMAT)
  }
  const rows = queryDatabase(path, (db) => db.prepare<[], Row>(SESSIONS).all(), refuse) ?? []
  return rows.map(({ id, archived, ...row }) => {
    return { ...row, key: `${path}#${id}`, sessionId: id, size: 0, archived: archived === 1 }
  })
}

/** Run as root, SQLite changes the owner of the -wal file at each open, and that too is an event. */
function signatureOfAll(databases: string[]): string {
  return databases.flatMap((path) => [fileSignature(path), fileSignature(`${path}-wal`)]).join()
}

export const opencodeHistory: AgentHistory = {
  locate: (env) => join(databaseFolder(env), basename(env['OPENCODE_DB'] ?? '')),
  pin: (env) => ({ XDG_DATA_HOME: dataFolder(env) }),
  open({ env, changed }) {
    const folder = databaseFolder(env)
    let isWatched = false
    let last: { databases: string[]; version: string; listing: LogListing } | undefined
    const watch = new FolderWatch((path) => {
      if (path === folder) isWatched = false
      if (!path.endsWith('-shm')) changed()
    })
    return {
      async list(afresh) {
        if (afresh || !isWatched) {
          isWatched = true
          watch.addWayTo(folder)
          watch.add(folder)
        }
        const link = brokenLinkTo(folder)
        if (link) throw new Error(`${link} is a link to something that is not there.`)
        const databases = await databasesIn(env)
        const version = signatureOfAll(databases)
        if (!afresh && last?.version === version) return last.listing
        const listing: LogListing = { entries: [], unreadable: [], unwatched: watch.problems }
        for (const path of databases) {
          try {
            listing.entries = listing.entries.concat(sessionsIn(path))
          } catch (error) {
            listing.unreadable.push({ path, problem: messageOf(error) })
          }
        }
        last = { databases, version, listing }
        return listing
      },
      lookAgain() {
        if (last && signatureOfAll(last.databases) !== last.version) changed()
      },
      read: readSession,
      async readItems(entry, items, part) {
        queryDatabase(databaseOf(entry), (db) => readItems(db, entry.sessionId, items, part))
      },
      titles: (sessionId) => queryDatabases(env, (db) => db.transaction(() => readTitles(db, sessionId))()),
      close: () => watch.close(),
    }
  },
}
