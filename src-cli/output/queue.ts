import type { InputOf, OutputOf } from '../../src-shared/contract/operations.ts'
import type { Pane } from '../../src-shared/model.ts'
import { noteOn, queueStanding } from '../../src-shared/queue.ts'
import { summarize } from './describe.ts'
import { printable, table } from './text.ts'

/** Of a prompt, in a list. `--json` has it whole. */
const SHOWN_LENGTH = 200

function withStanding(text: string, pane: Pane): string {
  const standing = queueStanding(pane)
  return standing === undefined ? text : `${text}\n${printable(standing)}`
}

function oneLine(text: string): string {
  const line = text.trim().replace(/\s+/g, ' ')
  return line.length > SHOWN_LENGTH ? `${line.slice(0, SHOWN_LENGTH).toWellFormed()}…` : line
}

export function describeQueue(pane: Pane): string {
  if (!pane.queued) return 'Nothing is queued.'
  const rows = pane.queued.map((prompt, index) => {
    const note = noteOn(prompt)
    return [String(index + 1), prompt.id, `${note ? `(${note}) ` : ''}${oneLine(prompt.text)}`]
  })
  return withStanding(table(rows, [2]), pane)
}

export function describeSent(pane: Pane, { queue }: InputOf<'send'>): string {
  return queue ? withStanding(summarize(pane), pane) : summarize(pane)
}

export function describeBroadcast({ results }: OutputOf<'broadcast'>): string {
  const lines = results.map(({ target, pane, error }) =>
    pane ? summarize(pane) : printable(`${target}: ${error?.message}`),
  )
  return lines.join('\n')
}
