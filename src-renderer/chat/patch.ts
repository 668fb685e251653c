export interface PatchLine {
  /** A `gap` begins a hunk, and a `note` is about the line before it. */
  kind: 'added' | 'removed' | 'same' | 'gap' | 'note'
  text: string
  /** In the new file, or for a removed line in the old. */
  number?: number
}

/** The lines of unified hunks. What is not understood is kept whole, as a note. */
export function linesOf(patch: string): PatchLine[] {
  let [inOld, inNew] = [NaN, NaN]
  const numbered = (kind: PatchLine['kind'], line: string, number: number): PatchLine => {
    return { kind, text: line.slice(1), number: Number.isNaN(number) ? undefined : number }
  }
  const lines = patch === '' ? [] : patch.replace(/\n$/, '').split('\n')
  return lines.map((line) => {
    if (line.startsWith('@@')) {
      const [, oldStart, newStart] = /^@@ -(\d+)\S* \+(\d+)/.exec(line) ?? []
      ;[inOld, inNew] = [Number(oldStart), Number(newStart)]
      return { kind: 'gap', text: line }
    }
    if (line.startsWith('+')) return numbered('added', line, inNew++)
    if (line.startsWith('-')) return numbered('removed', line, inOld++)
    if (line !== '' && !line.startsWith(' ')) return { kind: 'note', text: line }
    inOld++
    return numbered('same', line, inNew++)
  })
}

export function countsOf(patch: string): { added: number; removed: number } {
  return { added: patch.match(/(^|\n)\+/g)?.length ?? 0, removed: patch.match(/(^|\n)-/g)?.length ?? 0 }
}
