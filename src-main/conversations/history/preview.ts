import { PREVIEW_MESSAGES, type TranscriptMessage } from '../../../src-shared/history.ts'
import { excerptOf, termsOf } from '../../../src-shared/search-terms.ts'
import { PLACES, type TextIndex } from './text-index.ts'
import { TextSearch } from './text-search.ts'
import type { PreviewPage, SessionRef } from './thread-calls.ts'

const EXCERPT = { length: 20_000, lead: 4000 }
const BEFORE_MATCH = 2

function logOf(index: TextIndex, { agent, sessionId }: SessionRef): { id: number; total: number } | undefined {
  const [log] = index.all<{ id: number; total: number }>(
    `SELECT id, progress ->> 'count' AS total FROM logs WHERE session_id = ? AND provider = ?
     ORDER BY progress ->> 'activeAt' DESC LIMIT 1`,
    sessionId,
    agent,
  )
  return log
}

function messagesOf(index: TextIndex, logId: number, from: number, count: number): TranscriptMessage[] {
  const rows = index.all<Omit<TranscriptMessage, 'at'> & { at: number | null }>(
    'SELECT by, text, at FROM messages WHERE id >= ? AND id < ? ORDER BY id LIMIT ?',
    logId * PLACES + from,
    (logId + 1) * PLACES,
    count,
  )
  return rows.map(({ at, ...message }) => ({ ...message, at: at ?? undefined }))
}

export function saidIn(index: TextIndex, session: SessionRef): TranscriptMessage[] {
  const log = logOf(index, session)
  return log ? messagesOf(index, log.id, 0, log.total) : []
}

/** A run of a conversation's messages: from `start`, else around the query's best match, else its last. */
export function previewOf(
  index: TextIndex,
  session: SessionRef,
  query: string,
  start: number | undefined,
): PreviewPage {
  const log = logOf(index, session)
  if (!log) return { said: [], from: 0, total: 0 }
  const terms = termsOf(query)
  const found = new TextSearch(index, terms, log.id).bestMessageOf([log.id])
  const match = found && found % PLACES
  const last = log.total - PREVIEW_MESSAGES
  const from = Math.min(start ?? Math.max(0, Math.min(last, (match ?? Infinity) - BEFORE_MATCH)), log.total)
  const said = messagesOf(index, log.id, from, PREVIEW_MESSAGES).map(({ text, ...message }) => {
    return {
      ...message,
      text: text.length > EXCERPT.length ? excerptOf(text, terms, EXCERPT.length, EXCERPT.lead) : text,
    }
  })
  return { said, from, total: log.total, match }
}
