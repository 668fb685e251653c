import { Check, CircleAlert, Ellipsis, Link2Off, type LucideIcon } from 'lucide-react'
import type { ReactElement } from 'react'
import type { Name, SyncState } from '../../src-shared/names.ts'

const MARKS: Record<SyncState, { icon: LucideIcon; says: string }> = {
  synced: { icon: Check, says: 'has this name too' },
  pending: { icon: Ellipsis, says: 'does not have this name yet' },
  unsynced: { icon: CircleAlert, says: 'does not have this name' },
  unsupported: { icon: Link2Off, says: 'cannot be given this name' },
}

/** Whether the agent itself knows the conversation by this name. */
export function SyncMark({
  name: { sync, syncReason = '' },
  agent,
}: {
  name: Name
  agent: string
}): ReactElement | null {
  if (sync === undefined) return null
  const { icon: Icon, says } = MARKS[sync]
  const label = `${agent} ${says}. ${syncReason}`.trim()
  return (
    <span className={`sync-mark sync-${sync}`} role="img" aria-label={label} title={label}>
      <Icon size={12} aria-hidden />
    </span>
  )
}
