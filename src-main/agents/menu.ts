/* Reading a numbered menu from an agent's screen. */

export interface Menu {
  /** The rows of the screen before its first option, and after its last. */
  above: string[]
  below: string[]
  labels: string[]
  /** Counting from 0. */
  highlighted: number
}

const OPTION = /^( *[›❯>]? +)(\d)\. (.*)$/
const HIGHLIGHTED = /^ *[›❯>] +\d\. /

/** To compare text with what a screen shows of it, wherever that wraps. */
export const squeezed = (text: string): string => text.replace(/[\s│]/g, '')

/** The last on the screen, if it has all of its options from the first. */
export function menuIn(screen: string): Menu | undefined {
  const rows = screen.trimEnd().split('\n')
  const options = rows.flatMap((row, at) => {
    const [, indent, number, label = ''] = OPTION.exec(row) ?? []
    return indent === undefined ? [] : { at, column: indent.length, number: Number(number), label }
  })
  for (const marked of options.filter(({ at }) => HIGHLIGHTED.test(rows[at] ?? '')).reverse()) {
    // A label can quote a command, whose wrapped rows are indented further.
    const aligned = options.filter(({ column }) => column === marked.column)
    const first = aligned.indexOf(marked) - (marked.number - 1)
    const following = first < 0 ? [] : aligned.slice(first)
    const end = following.findIndex(({ number }, index) => number !== index + 1)
    const own = end === -1 ? following : following.slice(0, end)
    if (own.length < 2 || !own.includes(marked)) continue
    const labels = own.map(({ at, label }, index) =>
      [label, ...rows.slice(at + 1, own[index + 1]?.at ?? 0)].map((part) => part.trim()).join(' '),
    )
    const [above, below] = [rows.slice(0, own[0]?.at), rows.slice((own.at(-1)?.at ?? 0) + 1)]
    return { above, below, labels, highlighted: marked.number - 1 }
  }
  return undefined
}
