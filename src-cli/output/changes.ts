import type { InputOf, OutputOf } from '../../src-shared/contract/operations.ts'
import { countOf } from '../../src-shared/count-of.ts'
import type { ChangedFile } from '../../src-shared/worktrees.ts'
import { printable, printableLines, styled, table, type Cell, type Style } from './text.ts'

const LINE_STYLES: [start: RegExp, style: Style][] = [
  [/^(diff --git |--- (a\/|"a\/|\/dev\/null)|\+\+\+ (b\/|"b\/|\/dev\/null))/, 'bold'],
  [/^@@ /, 'blue'],
  [/^\+/, 'green'],
  [/^-/, 'red'],
]

function rowOf({ path, from, status, added, removed, binary }: ChangedFile): Cell[] {
  return [
    { text: status, style: status === 'conflicted' ? 'yellow' : undefined },
    binary ? { text: 'binary', style: 'dim' } : { text: added > 0 ? `+${added}` : '', style: 'green' },
    { text: removed > 0 ? `−${removed}` : '', style: 'red' },
    from === undefined ? path : `${from} → ${path}`,
  ]
}

function summaryOf({ base, commits, files }: OutputOf<'changes'>, uncommitted: boolean | undefined): string {
  const total = (side: 'added' | 'removed'): number => files.reduce((sum, file) => sum + file[side], 0)
  const counts =
    files.length === 0 ? 'no changes' : `${countOf(files.length, 'file')}, +${total('added')} −${total('removed')}`
  if (uncommitted) return `Not committed: ${counts}`
  return `Against ${printable(base)}: ${commits > 0 ? `${countOf(commits, 'commit')}, ` : ''}${counts}`
}

/** A pipe gets every byte, and `git apply` skips the list above it. The printer adds the last line end. */
function patchText(patch: string): string {
  const text = patch.replace(/\n$/, '')
  if (!process.stdout.isTTY) return text
  const lines = printableLines(text).split('\n')
  return lines.map((line) => styled(LINE_STYLES.find(([start]) => start.test(line))?.[1], line)).join('\n')
}

export function describeChanges(changes: OutputOf<'changes'>, { uncommitted }: InputOf<'changes'>): string {
  const { files, omitted, patch } = changes
  return [
    summaryOf(changes, uncommitted),
    table(files.map(rowOf)),
    omitted && `Left out: ${countOf(omitted, 'more untracked file')}.`,
    patch && `\n${patchText(patch)}`,
  ]
    .filter(Boolean)
    .join('\n')
}
