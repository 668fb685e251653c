import type { ReactElement } from 'react'
import type { Pane } from '../../src-shared/model.ts'
import { BarButton } from './bar-button.tsx'

export function NoticeBar({ pane: { id, notice } }: { pane: Pane }): ReactElement | null {
  if (notice === undefined) return null
  return (
    <div className="ended-bar">
      <p role="status">{notice}</p>
      <BarButton command="dismissNotice" paneId={id}>
        Dismiss
      </BarButton>
    </div>
  )
}
