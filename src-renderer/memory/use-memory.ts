import { useState } from 'react'
import type { MemoryReport, MemoryUse } from '../../src-shared/memory.ts'
import type { Pane } from '../../src-shared/model.ts'
import { useFromCore } from '../core/handle.ts'
import { useCall } from '../core/use-call.ts'

/** Agents that are put to sleep together then cost one measurement. */
const GATHER_MS = 100

export interface MemoryRow {
  pane: Pane
  use: MemoryUse
}

interface Memory {
  report?: MemoryReport
  error?: string
  rows: MemoryRow[]
  /** Sorts the rows again too. */
  measureAgain: () => void
}

/** Measures when a process comes or goes, and never by the clock. Meanwhile no row moves under the keyboard. */
export function useMemory(): Memory {
  const panes = (useFromCore((core) => core.workspace?.panes) ?? []).filter(({ shows }) => !shows)
  const connected = useFromCore((core) => core.connected)
  const [requests, setRequests] = useState(0)
  const round = [requests, connected, ...panes.map(({ pid, state }) => [pid, state === 'starting'])]
  const { value: report, error } = useCall('memory', {}, { round, delayMs: GATHER_MS, keepsLast: true })

  const [order, setOrder] = useState<{ ids: string[]; isStaleAfter?: MemoryReport }>()
  if (report && (!order || (order.isStaleAfter ?? report) !== report))
    setOrder({ ids: report.panes.map(({ id }) => id) })
  const placeOf = ({ id }: Pane): number => (order?.ids.includes(id) ? order.ids.indexOf(id) : panes.length)
  const rows = (order ? panes : [])
    .toSorted((one, other) => placeOf(one) - placeOf(other))
    .map((pane) => ({ pane, use: report?.panes.find(({ id }) => id === pane.id) ?? {} }))

  const measureAgain = (): void => {
    setRequests(requests + 1)
    setOrder(order && { ...order, isStaleAfter: report })
  }
  return { report, error, rows, measureAgain }
}
