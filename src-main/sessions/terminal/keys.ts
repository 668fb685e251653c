/* oxlint-disable no-control-regex */

/** Focus reports, and mouse reports of movement or the wheel, which a terminal sends without anyone typing. */
const PASSIVE_REPORT = /\x1b\[[IO]|\x1b\[<(?:3[2-9]|[4-9]\d);\d+;\d+[Mm]/g
const MOUSE_REPORT = /\x1b\[<\d+;\d+;\d+[Mm]/g
const KEY_SEQUENCE = /\x1b(?:\[[0-?]*[ -/]*[@-~]|O?[^])?/g
const MAX_LINE_LENGTH = 1024
export const SUSPEND_KEY = '\x1a'

export function withoutPassiveReports(input: string): string {
  return input.replace(PASSIVE_REPORT, '')
}

export function withoutMouseReports(input: string): string {
  return input.replace(MOUSE_REPORT, '')
}

export function bracketed(text: string): string {
  return `\x1b[200~${text}\x1b[201~`
}

/** The lines that keys spell, as far as plain typing, pasting and Backspace tell. */
export class SubmittedLines {
  #line: string[] = []

  /** The line that has not been submitted yet. */
  get pending(): string {
    return this.#line.join('')
  }

  read(keys: string): string[] {
    const submitted: string[] = []
    for (const key of keys.slice(-MAX_LINE_LENGTH).replace(KEY_SEQUENCE, '')) {
      if (key === '\r') submitted.push(this.#line.splice(0).join('').trim())
      else if (key === '\x7f') this.#line.pop()
      else if (key === '\x03' || key === '\x15') this.#line = []
      else if (key !== SUSPEND_KEY && this.#line.length < MAX_LINE_LENGTH) this.#line.push(key === '\t' ? ' ' : key)
    }
    return submitted
  }
}
