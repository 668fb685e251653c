import { timingSafeEqual } from 'node:crypto'

/** A client that leaves this much unread has stalled, and is dropped before it can grow the core's memory. */
export const MAX_UNSENT_BYTES = 64 * 1024 * 1024

export function isToken(offered: string | null | undefined, token: string): boolean {
  const [a, b] = [Buffer.from(offered ?? ''), Buffer.from(token)]
  return a.length === b.length && timingSafeEqual(a, b)
}
