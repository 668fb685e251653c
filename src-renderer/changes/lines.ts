import { diffArrays, parsePatch, type StructuredPatchHunk } from 'diff'

export type Side = 'old' | 'new'

export interface Line {
  /** It stays the same while the file is edited around it. */
  key: string
  kind: 'added' | 'removed' | 'same'
  /** Without its line ending. */
  text: string
  old?: number
  new?: number
  hasCarriageReturn: boolean
  lacksNewline?: true
  /** The line that stands beside it in the split view. */
  partner?: Line
  /** All that is removed and added together with it. */
  change?: Record<'removed' | 'added', Line[]>
  /** The neighbours that it is coloured with. */
  block: Line[]
}

const KINDS: Record<string, Line['kind']> = { '+': 'added', '-': 'removed' }
/** So that colouring a line takes a frame or so, however long its hunk. */
const BLOCK_LINES = 300
/** Beyond this many differences between two versions of a diff, lines are told apart by their numbers. */
const MAX_EDITS = 1000

let lastKey = 0

function linesOfHunk({ lines, oldStart, newStart }: StructuredPatchHunk): Line[] {
  const all: Line[] = []
  let [inOld, inNew] = [oldStart, newStart]
  let block: Line[] = []
  for (const raw of lines) {
    const last = all.at(-1)
    if (raw.startsWith('\\')) {
      if (last) last.lacksNewline = true
      continue
    }
    const kind = KINDS[raw.charAt(0)] ?? 'same'
    const hasCarriageReturn = raw.endsWith('\r')
    if (block.length === BLOCK_LINES) block = []
    const line: Line = {
      key: `line:${++lastKey}`,
      kind,
      text: raw.slice(1, hasCarriageReturn ? -1 : undefined),
      old: kind === 'added' ? undefined : inOld++,
      new: kind === 'removed' ? undefined : inNew++,
      hasCarriageReturn,
      block,
    }
    block.push(line)
    all.push(line)
  }
  return all
}

/** The first line that a change adds goes with the first that it removes, and so on. */
function pairUp(lines: Line[]): void {
  let change: Line['change']
  for (const line of lines) {
    if (line.kind === 'same' || (line.kind === 'removed' && change?.added.length)) change = undefined
    if (line.kind === 'same') continue
    line.change = change ??= { removed: [], added: [] }
    const partner = line.kind === 'added' && change.removed[change.added.length]
    if (partner) [line.partner, partner.partner] = [partner, line]
    change[line.kind].push(line)
  }
}

/** Of one file's unified hunks. */
export function parseLines(patch: string): Line[] {
  const lines = parsePatch(patch).flatMap(({ hunks }) => hunks.flatMap(linesOfHunk))
  pairUp(lines)
  return lines
}

export function carryKeysByNumber(before: Line[], after: Line[]): void {
  const placeOf = (line: Line): number => line.new ?? -(line.old ?? 0)
  const keys = new Map(before.map((line) => [placeOf(line), line.key]))
  for (const line of after) line.key = keys.get(placeOf(line)) ?? line.key
}

/** Gives each line that is still there the key that it had, wherever it has moved. */
export function carryKeys(before: Line[], after: Line[]): void {
  const contentOf = ({ kind, text }: Line): string => (kind === 'removed' ? '-' : ' ') + text
  const runs = diffArrays(before.map(contentOf), after.map(contentOf), { maxEditLength: MAX_EDITS })
  if (!runs) return carryKeysByNumber(before, after)
  let [from, to] = [0, 0]
  for (const { added, removed, count } of runs) {
    if (!added && !removed)
      after.slice(to, to + count).forEach((line, index) => (line.key = before[from + index]?.key ?? line.key))
    if (!added) from += count
    if (!removed) to += count
  }
}
