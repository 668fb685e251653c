import { setMaxListeners } from 'node:events'
import { setTimeout as sleep } from 'node:timers/promises'
import { createContext, runInContext, type Context } from 'node:vm'
import { CallsignError, messageOf } from '../../src-shared/errors.ts'
import { hasEnded, type PaneState } from '../../src-shared/model.ts'
import type { Session } from '../panes/session.ts'
import { withTimeout } from '../system/timeout.ts'
import type { Operation } from './operation.ts'

/** Text that has just scrolled off the screen still counts. */
const SEARCHED_LINES = 2000
/** A flood is searched this often, not once for each chunk. */
const SEARCH_INTERVAL_MS = 40
/** A pattern that backtracks without end must not freeze every pane. */
const MATCH_LIMIT_MS = 500

export const wait: Operation<'wait', 'caller' | 'sessions' | 'signal' | 'targets' | 'views'> = async (
  { caller, sessions, signal, targets, views },
  { target, state: states, text, timeout },
) => {
  if ((states === undefined) === (text === undefined)) {
    throw new CallsignError('INVALID_INPUT', 'Give either `state` or `text` to wait for.')
  }
  const pattern = text === undefined ? undefined : compile(text)
  const named = [target].flat().map((one) => targets.pane(one))
  const watched = [...new Map(named.map((before) => [before.id, before])).values()].map((before) => {
    caller.refuseWaitOn(before.id)
    return { before, session: sessions.get(before.id) }
  })
  // One that was put to sleep has its screen, and would wake to be nothing but idle.
  const restored = watched.filter(({ before }) => !before.asleep)
  if (!states?.includes('asleep')) await Promise.all(restored.map(({ before }) => sessions.awake(before.id)))
  const wakesToIt = ({ state }: Session): boolean =>
    state === 'asleep' && states?.includes('idle') === true && !states.includes('asleep')

  const explain = (): string => {
    const isOne = watched.length === 1
    if (!states) return `nothing in the ${isOne ? 'pane' : 'panes'} matches ${pattern}.`
    const now = watched.map(({ session }) => `${isOne ? 'the pane' : session.paneId} is ${standingOf(session)}`)
    return `${now.join(', ')}, not ${states.join(' or ')}.`
  }
  const condition: Condition = pattern
    ? { holds: (session) => shows(session, pattern), until: (session, signal) => untilText(session, pattern, signal) }
    : inState(states ?? [])
  const first = async (limited: AbortSignal): Promise<(typeof watched)[number]> => {
    const holds = (session: Session): boolean | Promise<boolean> => wakesToIt(session) || condition.holds(session)
    const found = await firstOf(watched, { ...condition, holds }, limited)
    if (wakesToIt(found.session)) await condition.until(await sessions.awake(found.before.id), limited)
    return found
  }
  const { before, session } = await withTimeout(timeout, signal, first, explain)
  return views.paneAfter(before, session)
}

function standingOf({ state, queue }: Session): string {
  const { queueWaiting } = queue.view
  return state === 'idle' && queueWaiting ? `between queued prompts (${queueWaiting})` : state
}

interface Condition {
  holds(session: Session): boolean | Promise<boolean>
  until(session: Session, signal: AbortSignal): Promise<void>
}

/** Of those that are there already, the one that has waited longest. Failing that, the first to get there or to end. */
async function firstOf<T extends { session: Session }>(
  watched: T[],
  condition: Condition,
  signal: AbortSignal,
): Promise<T> {
  for (const one of watched.toSorted((a, b) => a.session.status.since - b.session.status.since)) {
    if (await condition.holds(one.session)) return one
  }
  const over = new AbortController()
  const either = AbortSignal.any([signal, over.signal])
  setMaxListeners(0, either)
  try {
    return await Promise.race(watched.map((one) => condition.until(one.session, either).then(() => one)))
  } finally {
    over.abort()
  }
}

function inState(states: PaneState[]): Condition {
  const holds = ({ state, queue }: Session): boolean => states.includes(state) && !(state === 'idle' && queue.isPending)
  const until = (session: Session, signal: AbortSignal): Promise<void> =>
    session.until(() => {
      if (!holds(session) && hasEnded(session.state)) throw session.endedError()
      return holds(session)
    }, signal)
  return { holds, until }
}

async function shows(session: Session, pattern: RegExp): Promise<boolean> {
  return matches(pattern, await session.text(SEARCHED_LINES))
}

async function untilText(session: Session, pattern: RegExp, signal: AbortSignal): Promise<void> {
  for (;;) {
    const { state, textVersion } = session
    if (await shows(session, pattern)) return
    if (hasEnded(state)) throw session.endedError()
    signal.throwIfAborted()
    await session.until(() => session.textVersion !== textVersion || session.state !== state, signal)
    await sleep(SEARCH_INTERVAL_MS)
  }
}

function compile(source: string): RegExp {
  try {
    return new RegExp(source, 'm')
  } catch (error) {
    throw new CallsignError('INVALID_INPUT', `${messageOf(error)}.`)
  }
}

let matching: Context | undefined

function matches(pattern: RegExp, text: string): boolean {
  const context = Object.assign((matching ??= createContext()), { pattern, text })
  try {
    return runInContext('pattern.test(text)', context, { timeout: MATCH_LIMIT_MS }) === true
  } catch {
    throw new CallsignError('INVALID_INPUT', `The pattern ${pattern} takes too long to match. Use a simpler one.`)
  }
}
