import { sep } from 'node:path'
import type { TaskCost } from '../../src-shared/usage.ts'
import { selectConversations } from '../conversations/conversations.ts'
import { spentUsd, totalUsd } from '../conversations/usage.ts'
import type { WorktreeRecord } from './record.ts'
import type { WorktreeRecords } from './table.ts'

/** Sorts just after every path inside a folder. */
const AFTER_SEPARATOR = String.fromCharCode(sep.charCodeAt(0) + 1)

/** Of all its conversations, closed ones too, and not those of an earlier task that had the same folder. */
export function costOfTask({ store, worktrees }: WorktreeRecords, record: WorktreeRecord): TaskCost | undefined {
  const { path, role, task } = record
  if (role !== 'linked') return undefined
  const where = `directory >= ? AND directory < ? AND session_id IS NOT NULL AND (listed OR usage IS NOT NULL)
    AND max(coalesce(active_at, 0), iif(usage IS NULL, 0, updated_at)) >= ?`
  const costs = selectConversations(store, where, path, path + AFTER_SEPARATOR, task?.createdAt ?? 0)
    .filter(({ directory = '' }) => worktrees.around(directory)?.path === path)
    .map(({ usage }) => usage?.cost)
  if (costs.length === 0) return undefined
  return {
    usd: totalUsd(costs.flatMap((cost) => (cost ? spentUsd(cost) : []))) || undefined,
    conversations: costs.length,
    unstated: costs.filter((cost) => !cost || cost.isPartial).length,
  }
}
