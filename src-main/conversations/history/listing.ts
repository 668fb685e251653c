import { sep } from 'node:path'
import type { Store } from '../../store/store.ts'
import { selectConversations, type ConversationRecord } from '../conversations.ts'

/** Which conversations are wanted, and which page of them. */
export interface Scope {
  /** A project, or with `within` any folder that holds projects or conversations' own directories. */
  project?: string
  within?: boolean
  offset: number
  limit: number
}

/** A condition on the `conversations` table, and its values. */
export function whereIn({ project, within }: Scope): [sql: string, ...values: string[]] {
  if (project === undefined) return ['listed']
  if (!within) return ['listed AND project = ?', project]
  const prefix = project.endsWith(sep) ? project : project + sep
  const isIn = (column: string): string => `${column} = ? OR instr(${column}, ?) = 1`
  return [`listed AND (${isIn('project')} OR ${isIn('directory')})`, project, prefix, project, prefix]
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
export const PROJECTS = `SELECT project, count(*) AS total FROM conversations WHERE listed
  GROUP BY project ORDER BY max(active_at) DESC`
