import { MessageSquare, SquareTerminal } from 'lucide-react'
import type { ReactElement } from 'react'
import type { PaneMode } from '../../src-shared/model.ts'

const MODES = [
  ['terminal', 'Terminal', SquareTerminal],
  ['chat', 'Chat', MessageSquare],
] as const

export function ModeChoice({ value, onChange }: { value: PaneMode; onChange: (mode: PaneMode) => void }): ReactElement {
  return (
    <div className="modes" role="radiogroup" aria-label="Show as">
      {MODES.map(([mode, label, Icon]) => (
        <label key={mode}>
          <input type="radio" name="mode" checked={mode === value} onChange={() => onChange(mode)} />
          <Icon size={13} aria-hidden />
          {label}
        </label>
      ))}
    </div>
  )
}
