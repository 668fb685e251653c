import type { CSSProperties, ReactElement } from 'react'
import type { Usage } from '../../src-shared/chat.ts'

const COMPACT = new Intl.NumberFormat('en', { notation: 'compact' })
/** From here on an agent will soon compact its context. */
const NEARLY_FULL = 80

function Context({ tokens, size }: { tokens: number; size: number | undefined }): ReactElement {
  if (!size) return <span title="In the context">{COMPACT.format(tokens)} tokens</span>
  const percent = Math.min(100, Math.round((tokens / size) * 100))
  const exactly = `${tokens.toLocaleString('en')} of ${size.toLocaleString('en')} tokens`
  return (
    <span
      className="context-meter"
      role="meter"
      aria-label="Context"
      aria-valuenow={percent}
      aria-valuetext={exactly}
      title={`Context: ${exactly}`}
      data-full={percent >= NEARLY_FULL}
      style={{ '--used': `${percent}%` } as CSSProperties}
    >
      {percent}%
    </span>
  )
}

/** Only what the agent has stated. */
export function UsageMeter({ usage: { contextTokens, contextWindow, costUsd } = {} }: { usage?: Usage }): ReactElement {
  return (
    <p className="usage">
      {costUsd ? (
        <span className="usage-cost" title="The cost so far, as the agent states it">
          {costUsd < 0.005 ? '<$0.01' : `$${costUsd.toFixed(2)}`}
        </span>
      ) : null}
      {contextTokens !== undefined && <Context tokens={contextTokens} size={contextWindow} />}
    </p>
  )
}
