import { z } from 'zod'
import type { Span, Survey } from '../logs/log-reading.ts'

/*
 * A transcript is a tree: each record names its parent, and after a rewind the next prompt hangs from an earlier one.
 * It is followed by whole turns, because the results of parallel tool calls branch within a turn and undo nothing.
 */

/** More than the tool calls that usually run side by side. Too few costs only a needless survey. */
const RECENT_RECORDS = 32

const treeRecord = z.object({
  type: z.string(),
  uuid: z.string(),
  parentUuid: z.string().nullable(),
  logicalParentUuid: z.string().nullish(),
  subtype: z.string().optional(),
  isMeta: z.boolean().optional(),
  isSidechain: z.literal(false).optional(),
  isCompactSummary: z.boolean().optional(),
  message: z.object({ content: z.unknown() }).optional(),
})
/** An editor's rewind is recorded at once. One in the terminal leaves no trace until the next prompt. */
const rewindMark = z.object({
  type: z.literal('last-prompt'),
  rewound: z.literal(true),
  leafUuid: z.string().nullable(),
})

interface Link {
  uuid?: string
  /** Null for the conversation's very beginning, and undefined for whatever came just before. */
  parent: string | null | undefined
  beginsTurn: boolean
}

export function isToolResult(content: unknown): boolean {
  return Array.isArray(content) && content.some((block: { type?: unknown } | null) => block?.type === 'tool_result')
}

function linkOf(line: unknown): Link | undefined {
  const { data: record } = treeRecord.safeParse(line)
  if (!record) {
    const { data: mark } = rewindMark.safeParse(line)
    return mark && { parent: mark.leafUuid, beginsTurn: true }
  }
  const { type, uuid, subtype, isMeta, isCompactSummary, message } = record
  // A compaction cuts the model's view short, and discards nothing that was said.
  const parent = subtype === 'compact_boundary' ? (record.logicalParentUuid ?? undefined) : record.parentUuid
  return {
    uuid,
    parent,
    beginsTurn: type === 'user' && !isMeta && !isCompactSummary && !isToolResult(message?.content),
  }
}

export interface Tip {
  /** The latest records that are known to lie in the last turn. Absent before the first turn. */
  recent: string[]
}

/** Whether a turn begins anywhere but in the one before it. */
export function leavesTip(tip: Partial<Tip>, line: unknown): boolean {
  const link = linkOf(line)
  if (!link) return false
  const { uuid, parent, beginsTurn } = link
  const follows = !tip.recent || parent === undefined || (parent !== null && tip.recent.includes(parent))
  if (beginsTurn) tip.recent = [uuid ?? parent ?? '']
  else if (follows && tip.recent && uuid) tip.recent = [...tip.recent.slice(-RECENT_RECORDS), uuid]
  return beginsTurn && !follows
}

interface Turn {
  before?: Turn
}

/** What Claude Code resumes is the last turn to begin, and those that it descends from. */
export class BranchSurvey implements Survey {
  readonly #root: Turn = {}
  readonly #turnOf = new Map<string, Turn>()
  /** Each place at which the records begin to be another turn's. */
  readonly #runs: { start: number; turn: Turn }[] = []
  #last = this.#root

  add(line: unknown, place: number): void {
    const link = linkOf(line)
    if (!link) return
    const previous = this.#runs.at(-1)?.turn ?? this.#root
    // A parent that is not in the log, or was too long to read, is no evidence of a rewind.
    const parent = link.parent === null ? this.#root : (this.#turnOf.get(link.parent ?? '') ?? previous)
    const turn = link.beginsTurn ? (this.#last = { before: parent }) : parent
    if (link.uuid !== undefined) this.#turnOf.set(link.uuid, turn)
    if (turn !== previous) this.#runs.push({ start: place, turn })
  }

  discarded(end: number): Span[] {
    const kept = new Set<Turn>()
    for (let turn: Turn | undefined = this.#last; turn; turn = turn.before) kept.add(turn)
    const spans: Span[] = []
    this.#runs.forEach(({ start, turn }, index) => {
      if (kept.has(turn)) return
      const [stop, open] = [this.#runs[index + 1]?.start ?? end, spans.at(-1)]
      if (open?.[1] === start) open[1] = stop
      else spans.push([start, stop])
    })
    return spans
  }
}
