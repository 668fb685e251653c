import type { Pane } from '../../src-shared/model.ts'
import { printableLines, table } from './text.ts'

const LISTED_LENGTH = 200

const indented = (text: string): string => text.replace(/^/gm, '  ')

/** What a blocked pane asks and how to answer it, as lines to follow others. */
export function describeAsking({ id, state, asking }: Pane): string {
  if (state !== 'blocked') return ''
  if (!asking)
    return `\n\nIt shows a dialog that can be answered only in its pane. See it with \`callsign capture ${id}\`.`
  const choices = table(asking.choices.map((choice) => [choice.id, choice.label, choice.description ?? '']))
  const answer = `${asking.multiple ? 'CHOICE…' : 'CHOICE'}${asking.takesText ? ' (or --text WORDS)' : ''}`
  return [
    '',
    `It asks:\n${indented(printableLines(asking.text))}`,
    ...(choices ? [`Choices:\n${indented(choices)}`] : []),
    `Answer with: callsign answer ${id} --request ${asking.id} ${answer}`,
  ].join('\n\n')
}

/** One line for each pane that asks, to follow a list. */
export function listAsking(panes: Pane[]): string {
  const rows = panes.flatMap(({ id, asking }) => {
    const text = asking?.text.trim().replace(/\s+/g, ' ')
    if (text === undefined) return []
    return [[id, `asks: ${text.length > LISTED_LENGTH ? `${text.slice(0, LISTED_LENGTH)}…` : text}`]]
  })
  if (rows.length === 0) return ''
  return `\n\n${table(rows, [1])}\n\`callsign show PANE\` gives all that it asks, and \`callsign answer\` answers.`
}
