import { Moon } from 'lucide-react'
import type { ReactElement } from 'react'
import type { Pane } from '../../src-shared/model.ts'
import { isWaking } from '../window/waking.ts'
import { BarButton } from './bar-button.tsx'
import './sleep-note.css'

/** It lies over the pane. A bar would change the terminal's size, and no program is there to draw it again. */
export function SleepNote({ pane, isDue }: { pane: Pane; isDue: boolean }): ReactElement {
  const sleepsOn = pane.asleep && !isDue
  const text = sleepsOn ? 'Asleep. Type to wake it.' : isWaking(pane) && 'Waking…'
  return (
    <div className="sleep-note" data-shown={Boolean(text)}>
      {text && <Moon size={12} strokeWidth={2.4} aria-hidden />}
      <p aria-live="polite">{text}</p>
      {sleepsOn && (
        <BarButton command="wake" paneId={pane.id}>
          Wake
        </BarButton>
      )}
    </div>
  )
}
