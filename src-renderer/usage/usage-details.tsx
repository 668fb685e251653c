import { TriangleAlert } from 'lucide-react'
import type { CSSProperties, ReactElement, ReactNode } from 'react'
import type { Usage } from '../../src-shared/chat.ts'
import {
  contextPercent,
  describeContext,
  describeCost,
  describeLimit,
  isNearlyFull,
  type PlanLimit,
} from '../../src-shared/usage.ts'

export const filledTo = (percent: number): CSSProperties => ({ '--used': `${percent}%` }) as CSSProperties

function Row({ name, percent, children }: { name: string; percent?: number; children: ReactNode }): ReactElement {
  const isLow = isNearlyFull(percent)
  return (
    <div data-warns={isLow}>
      <dt>
        {name}
        {isLow && <TriangleAlert size={12} role="img" aria-label="nearly used up" />}
      </dt>
      <dd>
        {children ?? <span className="usage-unstated">Not stated</span>}
        {percent !== undefined && (
          <span
            className="usage-bar"
            role="meter"
            aria-label={name}
            aria-valuenow={Math.min(100, Math.round(percent))}
            style={filledTo(percent)}
          />
        )}
      </dd>
    </div>
  )
}

export function UsageDetails({ usage, limits }: { usage: Usage; limits: PlanLimit[] }): ReactElement {
  return (
    <dl>
      <Row name="Model">{usage.model}</Row>
      <Row name="Context" percent={contextPercent(usage)}>
        {describeContext(usage)}
      </Row>
      <Row name="Cost">{describeCost(usage)}</Row>
      {limits.map((limit) => (
        <Row key={limit.name} name={`${limit.name} limit`} percent={limit.usedPercent}>
          {describeLimit(limit)}
        </Row>
      ))}
    </dl>
  )
}
