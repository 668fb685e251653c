import type Database from 'better-sqlite3'
import type { AgentTitle, TitleLog } from '../../conversations/titles.ts'
import { firstPromptOf, hasTable } from './database.ts'

const DEFAULT_TITLE = /^(New|Child) session - \d{4}-[\d\-T:.]+Z$/
const FORK_TITLE = / \(fork #\d+\)$/
/** Its own title overwrites any that was set while the model was making it, and a model can be this slow. */
const OVERWRITES_FOR_MS = 10 * 60_000

const TITLE_EVENTS = `
  SELECT id, data ->> '$.info.title' AS title FROM event
  WHERE aggregate_id = ? AND (type LIKE 'session.created%' OR type LIKE 'session.updated%') AND title IS NOT NULL
  ORDER BY seq`

/** An event's id begins with the low 36 bits of its time in milliseconds. They wrap every two years. */
function timeOf(eventId: string, now: number): number {
  const period = 2 ** 36
  const low = Number.parseInt(eventId.slice('evt_'.length).slice(0, 9), 16)
  const latest = now + period / 1000
  return Number.isNaN(low) ? 0 : latest - ((latest - low) % period)
}

export function readTitles(db: Database.Database, sessionId: string): TitleLog | undefined {
  const sql = 'SELECT title, time_created AS createdAt FROM session WHERE id = ?'
  const session = db.prepare<[string], { title: string; createdAt: number }>(sql).get(sessionId)
  if (!session) return undefined
  const hasEvents = hasTable(db, 'event')
  const events = hasEvents ? db.prepare<[string], { id: string; title: string }>(TITLE_EVENTS).all(sessionId) : []

  const changes = events.filter(({ title }, index) => title !== events[index - 1]?.title)
  const titles = changes.map(({ id, title: text }, index): AgentTitle => {
    // A conversation that was created with a title is a fork, or some program's.
    const by = index > 0 ? 'unknown' : FORK_TITLE.test(text) ? 'nobody' : 'stranger'
    return { text, at: timeOf(id, Date.now()), by }
  })
  // With no event for it, nothing says where a title came from.
  if (session.title !== changes.at(-1)?.title) titles.push({ text: session.title, at: 0, by: 'agent' })
  // It asks at the first prompt, if the title is still the default. That prompt is saved a moment after the session.
  const promptedAt = firstPromptOf(db, sessionId)?.at
  const titleThen = titles.findLast(({ at }, index) => index === 0 || at < (promptedAt ?? Infinity))
  const asks = DEFAULT_TITLE.test(titleThen?.text ?? '')
  return {
    titles: titles.filter(({ text }) => !DEFAULT_TITLE.test(text.replace(FORK_TITLE, ''))),
    shown: DEFAULT_TITLE.test(session.title) ? undefined : session.title,
    askedAt: asks ? (promptedAt ?? session.createdAt) : undefined,
    overwritesForMs: OVERWRITES_FOR_MS,
  }
}
