import type { InputArea } from '../../../src-host/host.ts'

/** In shell mode the prompt is a "!". */
const BARE_PROMPT = /^[^\s!]$/

/** An empty input box has the cursor after its prompt, on a dim placeholder, and nothing under that. */
export function showsDraft({ rows, row, isOnDimText }: InputArea): boolean {
  return !isOnDimText || !BARE_PROMPT.test(rows[row] ?? '') || (rows[row + 1] ?? '') !== ''
}
