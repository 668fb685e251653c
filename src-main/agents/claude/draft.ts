import type { InputArea } from '../../../src-host/host.ts'

const RULE = /^─{3}/
/** It holds the conversation's name, which in a narrow pane leaves room for only the rule's end. */
const TOP_RULE = /^─|^ \S.* ─$/
const PANEL_EDGE = /^▔{3}/
const PROMPT = /^[❯>]/
const FIRST_COLUMN = 2

export function showsPicker({ rows }: InputArea): boolean {
  return rows.slice(rows.findLastIndex((row) => RULE.test(row)) + 1).some((row) => PANEL_EDGE.test(row))
}

/** The input box lies between the last two rules on the screen. */
export function showsDraft({ rows, column, hasStyles }: InputArea): boolean {
  const bottom = rows.findLastIndex((row) => RULE.test(row))
  const top = rows.findLastIndex((row, index) => index < bottom && TOP_RULE.test(row))
  if (top === -1) return false
  const box = rows.slice(top + 1, bottom)
  const mayBePlaceholder = !hasStyles && box.length === 1 && column === FIRST_COLUMN && PROMPT.test(box.join(''))
  return !mayBePlaceholder && box.join('').replace(PROMPT, '').trim() !== ''
}
