import { Check, CircleAlert, Ellipsis, Link2Off, type LucideIcon } from 'lucide-react'
import type { ReactElement } from 'react'
import type { Name, SyncState } from '../../src-shared/names.ts'

const MARKS: Record<SyncState, { icon: LucideIcon; says: string }> = {
  synced: { icon: Check, says: 'has this name too' },
  pending: { icon: Ellipsis, says: 'does not have this name yet' },
  unsynced: { icon: CircleAlert, says: 'does not have this name' },
  unsupported: { icon: Link2Off, says: 'cannot be given this name' },
}

function Mark({ icon: Icon, state, label }: { icon: LucideIcon; state: SyncState; label: string }): ReactElement {
  return (
    <span className={`sync-mark sync-${state}`} role="img" aria-label={label} title={label}>
      <Icon size={12} aria-hidden />
    </span>
  )
}

/** Whether the agent itself knows the conversation by this name, or why it has given it none. */
export function SyncMark({ name, agent }: { name: Name; agent: string }): ReactElement | null {
  const { sync, syncReason = '', titleProblem } = name
  if (titleProblem !== undefined)
    return <Mark icon={CircleAlert} state="unsynced" label={`${agent} could not generate a name. ${titleProblem}`} />
  if (sync === undefined) return null
  const { icon, says } = MARKS[sync]
  return <Mark icon={icon} state={sync} label={`${agent} ${says}. ${syncReason}`.trim()} />
}
