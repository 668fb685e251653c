import type { Failure } from '../../src-shared/errors.ts'

/** Why an agent did not take a prompt. The core's own words for these give the pane's id, and advise a script. */
export function whyNotSent({ code, message }: Failure, title: string): string {
  const reasons: Partial<Record<Failure['code'], string>> = {
    BLOCKED: 'is waiting for an answer. Give that first.',
    DRAFT: 'has text in its input box. Submit or clear that first.',
    EXITED: 'is not running. Start it again first.',
    TIMEOUT: 'has not been seen to take the prompt. Look at it before you try again.',
  }
  return reasons[code] === undefined ? message : `“${title}” ${reasons[code]}`
}
