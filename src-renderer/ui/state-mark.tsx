import {
  Circle,
  CircleCheck,
  CircleDashed,
  CirclePause,
  CircleX,
  LoaderCircle,
  MessageSquareWarning,
  Moon,
  Square,
  TriangleAlert,
  type LucideIcon,
} from 'lucide-react'
import type { ReactElement } from 'react'
import type { Mark } from '../../src-shared/attention.ts'
import './state-mark.css'

/** `waking` is a `starting` that follows sleep. */
type ShownMark = Mark | 'waking'

/** Each state has its own shape, so none is told by colour alone. Most pressing first. */
const MARKS: Record<ShownMark, { label: string; icon?: LucideIcon }> = {
  blocked: { label: 'Needs you', icon: TriangleAlert },
  failed: { label: 'Failed', icon: CircleX },
  unsent: { label: 'Not sent', icon: MessageSquareWarning },
  interrupted: { label: 'Interrupted', icon: CirclePause },
  unseen: { label: 'Finished', icon: CircleCheck },
  working: { label: 'Working', icon: LoaderCircle },
  starting: { label: 'Starting', icon: CircleDashed },
  waking: { label: 'Waking', icon: CircleDashed },
  idle: { label: 'Idle', icon: Circle },
  running: { label: 'Running' },
  exited: { label: 'Exited', icon: Square },
  asleep: { label: 'Asleep', icon: Moon },
}

export function stateLabel(state: ShownMark): string {
  return MARKS[state].label
}

export function mostPressing(states: Mark[]): Mark {
  const order = Object.keys(MARKS)
  return states.toSorted((a, b) => order.indexOf(a) - order.indexOf(b))[0] ?? 'running'
}

export function StateMark({ state, labelled = false }: { state: ShownMark; labelled?: boolean }): ReactElement {
  const { label, icon: Icon } = MARKS[state]
  return (
    <span className={`state-mark state-${state}`} title={labelled ? undefined : label}>
      {Icon && <Icon size={12} strokeWidth={2.4} aria-hidden />}
      {labelled && <span className="state-label">{label}</span>}
    </span>
  )
}
