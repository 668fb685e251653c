import type { ReactElement } from 'react'
import { useHaste } from './settling.tsx'

const HINTS = [
  ['↑ ↓', 'Move'],
  ['→', 'Next waiting'],
  ['1–9', 'Answer'],
  ['A–Z', 'Reply'],
  ['Enter', 'Go to pane'],
  ['Space', 'Select'],
]

export function KeyHints(): ReactElement {
  const isHasty = useHaste(({ keys }) => keys > 0)
  return (
    <div className="inbox-keys">
      <p role="status">
        {isHasty && 'That key came too soon, and did nothing. Press it again once you have read this.'}
      </p>
      {!isHasty &&
        HINTS.map(([keys, does]) => (
          <span key={keys}>
            <kbd>{keys}</kbd> {does}
          </span>
        ))}
    </div>
  )
}
