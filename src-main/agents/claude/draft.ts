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

/** The rows of the input box, which lies between the last two rules on the screen. */
function boxIn({ rows }: InputArea): string[] {
  const bottom = rows.findLastIndex((row) => RULE.test(row))
  const top = rows.findLastIndex((row, index) => index < bottom && TOP_RULE.test(row))
  return top === -1 ? [] : rows.slice(top + 1, bottom)
}

export function hidesBox(screen: InputArea): boolean {
  return boxIn(screen).length === 0
}

export function showsDraft(screen: InputArea): boolean {
  const [{ column, hasStyles }, box] = [screen, boxIn(screen)]
  const mayBePlaceholder = !hasStyles && box.length === 1 && column === FIRST_COLUMN && PROMPT.test(box.join(''))
  return !mayBePlaceholder && box.join('').replace(PROMPT, '').trim() !== ''
}
