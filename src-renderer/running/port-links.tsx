import type { ReactElement } from 'react'
import type { Pane } from '../../src-shared/model.ts'

export function PortLinks(_: { pane: Pane }): ReactElement | null {
  return null
}
