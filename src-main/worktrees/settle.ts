import { settleRestore } from './bring-back.ts'
import { settleBaseMove } from './landing/move-base.ts'
import { settleCommit } from './landing/unstage.ts'
import type { Pending } from './pending.ts'
import { settleRemoval } from './remove.ts'
import { discardSaved } from './saved.ts'
import type { WorktreeRecords } from './table.ts'
import { undoCreation } from './undo.ts'

/** Finishes a change that was cut off, or takes it back. Each of these can itself be cut off, and run again. */
export function settle(records: WorktreeRecords, pending: Pending): Promise<unknown> {
  switch (pending.kind) {
    case undefined:
      return undoCreation(records, pending)
    case 'remove':
      return settleRemoval(records, pending)
    case 'restore':
      return settleRestore(records, pending)
    case 'commit':
      return settleCommit(records, pending)
    case 'move':
      return settleBaseMove(records, pending)
    case 'discard':
      return discardSaved(records, pending)
  }
}
