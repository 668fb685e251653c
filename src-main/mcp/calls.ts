import type { CallToolResult, ProgressToken } from '@modelcontextprotocol/server'
import { toFailure } from '../../src-shared/errors.ts'

/* What a tool's call looks like to a client, on either transport. The host has this too, and must not load the SDK. */

/** Many clients count their limit from the last sign of progress. */
const PROGRESS_EVERY_MS = 10_000

/** Each answer that a wait has timed out costs the agent a turn, so one that Callsign has set up waits for long. */
export const LAUNCHED_WAIT_SECONDS = 600

export interface Progress {
  method: 'notifications/progress'
  params: { progressToken: ProgressToken; progress: number }
}

/** Returns what stops it. A client that gave no token has asked for none, and gets only `keepAlive`. */
export function reportProgress(
  progressToken: ProgressToken | undefined,
  send: (note: Progress) => void,
  keepAlive?: () => void,
): () => void {
  let progress = 0
  const tick = (): void =>
    progressToken === undefined
      ? keepAlive?.()
      : send({ method: 'notifications/progress', params: { progressToken, progress: ++progress } })
  const ticker = setInterval(tick, PROGRESS_EVERY_MS)
  return () => clearInterval(ticker)
}

export function failedCall(error: unknown): CallToolResult {
  return { content: [{ type: 'text', text: JSON.stringify({ error: toFailure(error) }) }], isError: true }
}
