import { sep } from 'node:path'
import type { AgentKind } from '../../../src-shared/kinds.ts'
import type { Store } from '../../store/store.ts'
import { selectConversations, type ConversationRecord } from '../conversations.ts'
import type { Period } from './periods.ts'

/** Which conversations are wanted. */
export interface Filter extends Period {
  /** A project, or with `within` any folder that holds projects or conversations' own directories. */
  project?: string
  within?: boolean
  agent?: AgentKind
  branch?: string
  /** Only those that no pane holds. */
  closed?: boolean
}

/** A filter, and which page of what it lets through. */
export interface Scope extends Filter {
  offset: number
  limit: number
}

type Sql = [sql: string, ...values: (string | number)[]]

/** The worktrees that have gone are among these, so a finished task is still found by its branch. */
export const BRANCHES =
  "SELECT path, record ->> 'branch' AS branch FROM worktrees WHERE record ->> 'role' = 'linked' AND record ->> 'branch' IS NOT NULL"
const PAST_SEPARATOR = String.fromCharCode(sep.charCodeAt(0) + 1)
/** Whether a conversation's directory is in the `path` of one of those, in a form that its index serves. */
export const IS_IN_WORKTREE = `directory >= path AND directory < path || '${PAST_SEPARATOR}' AND substr(directory, length(path) + 1, 1) IN ('', '${sep}')`

const ON_BRANCH = `SELECT c.rowid FROM (${BRANCHES}) CROSS JOIN conversations c ON ${IS_IN_WORKTREE} WHERE branch = ?`
const OPEN = 'SELECT c.rowid FROM panes CROSS JOIN conversations c USING (handle)'

function inProject(project: string, within: boolean | undefined): Sql {
  if (!within) return ['project = ?', project]
  const prefix = project.endsWith(sep) ? project : project + sep
  const isIn = (column: string): string => `${column} = ? OR instr(${column}, ?) = 1`
  return [`(${isIn('project')} OR ${isIn('directory')})`, project, prefix, project, prefix]
}

/** A condition on the `conversations` table, and its values. */
export function whereIn({ project, within, agent, branch, since, until, closed }: Filter): Sql {
  const conditions: Sql[] = [['listed']]
  if (project !== undefined) conditions.push(inProject(project, within))
  if (agent !== undefined) conditions.push(['provider = ?', agent])
  if (branch !== undefined) conditions.push([`conversations.rowid IN (${ON_BRANCH})`, branch])
  if (since !== undefined) conditions.push(['active_at >= ?', since])
  if (until !== undefined) conditions.push(['active_at <= ?', until])
  if (closed) conditions.push([`conversations.rowid NOT IN (${OPEN})`])
  return [conditions.map(([sql]) => sql).join(' AND '), ...conditions.flatMap(([, ...values]) => values)]
}

export function newestIn(store: Store, scope: Scope): { records: ConversationRecord[]; total: number } {
  const [where, ...values] = whereIn(scope)
  const page = `${where} ORDER BY active_at DESC, rowid DESC LIMIT ? OFFSET ?`
  const [counted] = store.all<{ total: number }>(
    `SELECT count(*) AS total FROM conversations WHERE ${where}`,
    ...values,
  )
  return { records: selectConversations(store, page, ...values, scope.limit, scope.offset), total: counted?.total ?? 0 }
}

/** The one that was worked in last comes first. */
export function projectsQuery(filter: Filter): Sql {
  const [where, ...values] = whereIn(filter)
  return [
    `SELECT project, count(*) AS total FROM conversations WHERE ${where} GROUP BY project ORDER BY max(active_at) DESC`,
    ...values,
  ]
}

/** Those that a conversation was had on, by name. */
export function branchesIn(store: Store): { project: string; branch: string }[] {
  const project = `SELECT project FROM conversations WHERE ${IS_IN_WORKTREE} AND listed LIMIT 1`
  return store.all(
    `SELECT DISTINCT (${project}) AS project, branch FROM (${BRANCHES}) WHERE project IS NOT NULL ORDER BY branch`,
  )
}
