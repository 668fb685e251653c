import { setTimeout as sleep } from 'node:timers/promises'
import type { Ending } from '../conversations/history/thread-calls.ts'
import type { Session } from './session.ts'

/** An agent writes its log a little after it says that a turn has ended: usually within the first, at worst the second. */
const WRITTEN_AFTER_MS = { usual: 400, most: 3000 }
const LOOK_AGAIN_MS = 100

/** After an undo the last message is an old one, and has been the last only since then. */
export function lastSince({ last, rewoundAt = 0 }: Ending): number {
  return Math.max(last?.at ?? Infinity, rewoundAt)
}

export function isOfLastTurn(ending: Ending, { status }: Session): boolean {
  return lastSince(ending) > status.restedAt
}

/** How a conversation ends, once its agent has saved a turn that has just ended. */
export async function onceWritten(session: Session | undefined, read: () => Promise<Ending>): Promise<Ending> {
  if (session?.state !== 'idle' || session.status.turns === 0) return read()
  const { since } = session.status
  await sleep(Math.max(0, since + WRITTEN_AFTER_MS.usual - Date.now()))
  for (; ; await sleep(LOOK_AGAIN_MS)) {
    const ending = await read()
    const hasEnded = ending.last?.by === 'agent' || ending.failure !== undefined
    if ((hasEnded && isOfLastTurn(ending, session)) || Date.now() > since + WRITTEN_AFTER_MS.most) return ending
  }
}
