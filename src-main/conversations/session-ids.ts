import { z } from 'zod'

/** A UUID means the same in either case, and the agents write theirs in lower case. Any other id is opaque. */
export function usualSpelling(sessionId: string): string {
  return z.regexes.guid.test(sessionId) ? sessionId.toLowerCase() : sessionId
}

/** The ways in which an id that a person gives may have been stored. */
export function spellingsOf(sessionId: string): string[] {
  return z.regexes.guid.test(sessionId) ? [sessionId.toLowerCase(), sessionId.toUpperCase(), sessionId] : [sessionId]
}
