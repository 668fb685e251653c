import { setMaxListeners } from 'node:events'
import { setTimeout as sleep } from 'node:timers/promises'
import { createContext, runInContext, type Context } from 'node:vm'
import { CallsignError, messageOf } from '../../src-shared/errors.ts'
import { hasEnded, type PaneState } from '../../src-shared/model.ts'
import type { LivePane } from '../sessions/terminal/live-pane.ts'
import { openTarget, paneAfter, refuseWaitOnSelf, withTimeout, type Operation } from './operation.ts'

/** Text that has just scrolled off the screen still counts. */
const SEARCHED_LINES = 2000
/** A flood is searched this often, not once for each chunk. */
const SEARCH_INTERVAL_MS = 40
/** A pattern that backtracks without end must not freeze every pane. */
const MATCH_LIMIT_MS = 500

export const wait: Operation<'wait'> = async (context, { target, state: states, text, timeout }) => {
  if ((states === undefined) === (text === undefined)) {
    throw new CallsignError('INVALID_INPUT', 'Give either `state` or `text` to wait for.')
  }
  const pattern = text === undefined ? undefined : compile(text)
  const named = [target].flat().map((one) => openTarget(context, one).pane)
  const watched = [...new Map(named.map((before) => [before.id, before])).values()].map((before) => {
    refuseWaitOnSelf(context, before.id)
    return { before, pane: context.supervisor.pane(before.id) }
  })
  if (!states?.includes('asleep')) await Promise.all(watched.map(({ pane }) => context.supervisor.wake(pane)))

  const explain = (): string => {
    const isOne = watched.length === 1
    if (!states) return `nothing in the ${isOne ? 'pane' : 'panes'} matches ${pattern}.`
    const now = watched.map(({ pane }) => `${isOne ? 'the pane' : pane.id} is ${pane.reportedState}`)
    return `${now.join(', ')}, not ${states.join(' or ')}.`
  }
  const condition: Condition = pattern
    ? { holds: (pane) => shows(pane, pattern), until: (pane, signal) => untilText(pane, pattern, signal) }
    : inState(states ?? [])
  const { before, pane } = await withTimeout(context, timeout, explain, (signal) => firstOf(watched, condition, signal))
  return paneAfter(context, before, pane)
}

interface Condition {
  holds(pane: LivePane): boolean | Promise<boolean>
  until(pane: LivePane, signal: AbortSignal): Promise<void>
}

/** Of those that are there already, the one that has waited longest. Failing that, the first to get there or to end. */
async function firstOf<T extends { pane: LivePane }>(
  watched: T[],
  condition: Condition,
  signal: AbortSignal,
): Promise<T> {
  for (const one of watched.toSorted((a, b) => a.pane.since - b.pane.since)) {
    if (await condition.holds(one.pane)) return one
  }
  const over = new AbortController()
  const either = AbortSignal.any([signal, over.signal])
  setMaxListeners(0, either)
  try {
    return await Promise.race(watched.map((one) => condition.until(one.pane, either).then(() => one)))
  } finally {
    over.abort()
  }
}

function inState(states: PaneState[]): Condition {
  const holds = (pane: LivePane): boolean => states.includes(pane.reportedState)
  const until = (pane: LivePane, signal: AbortSignal): Promise<void> =>
    pane.until(() => {
      if (!holds(pane) && hasEnded(pane.state)) throw pane.endedError()
      return holds(pane)
    }, signal)
  return { holds, until }
}

async function shows(pane: LivePane, pattern: RegExp): Promise<boolean> {
  return matches(pattern, (await pane.screen.capture(SEARCHED_LINES)).text)
}

async function untilText(pane: LivePane, pattern: RegExp, signal: AbortSignal): Promise<void> {
  for (;;) {
    const { state, screenVersion } = pane
    if (await shows(pane, pattern)) return
    if (hasEnded(state)) throw pane.endedError()
    signal.throwIfAborted()
    await pane.until(() => pane.screenVersion !== screenVersion || pane.state !== state, signal)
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
