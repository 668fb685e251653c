import { formatMemory, MEASURE_NOTES, PART_LABELS, type MemoryReport, type MemoryUse } from '../../src-shared/memory.ts'
import { heading, styled, table } from './text.ts'

/** As wide as "≥ 1.23 GB", so that the figures line up at their right. */
const FIGURE_WIDTH = 9

const figure = (use: MemoryUse): string => (formatMemory(use) ?? '-').padStart(FIGURE_WIDTH)

export function describeMemory({ measure, panes, callsign, total }: MemoryReport): string {
  const rows = [
    heading('MEMORY'.padStart(FIGURE_WIDTH), 'NAME', 'PANE', 'KIND', 'STATE'),
    ...panes.map((pane) => {
      const { title, id, kind, state, keepAwake } = pane
      return [figure(pane), title, id, kind, keepAwake ? `${state} (kept awake)` : state]
    }),
  ]
  const own = [...callsign.map((use) => [figure(use), PART_LABELS[use.part]]), heading(figure(total), 'In all')]
  return [...(panes.length > 0 ? [table(rows, [1])] : []), table(own), styled('dim', MEASURE_NOTES[measure])].join(
    '\n\n',
  )
}
