import { setTimeout as sleep } from 'node:timers/promises'
import { runInNewContext } from 'node:vm'
import { CallsignError, messageOf } from '../../src-shared/errors.ts'
import { hasEnded, type PaneState } from '../../src-shared/model.ts'
import type { LivePane } from '../panes/live-pane.ts'
import { openTarget, paneAfter, withTimeout, type Operation } from './operation.ts'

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
  const before = openTarget(context, target).pane
  const pane = context.supervisor.pane(before.id)
  if (!states?.includes('asleep')) await context.supervisor.wake(pane)

  const explain = (): string =>
    states
      ? `the pane is ${pane.reportedState}, not ${states.join(' or ')}.`
      : `nothing in the pane matches ${pattern}.`
  await withTimeout(context, timeout, explain, (signal) =>
    pattern ? untilText(pane, pattern, signal) : untilOneOf(pane, states ?? [], signal),
  )
  return paneAfter(context, before, pane)
}

function untilOneOf(pane: LivePane, states: PaneState[], signal: AbortSignal): Promise<void> {
  return pane.until(() => {
    if (states.includes(pane.reportedState)) return true
    if (hasEnded(pane.state)) throw pane.endedError()
    return false
  }, signal)
}

async function untilText(pane: LivePane, pattern: RegExp, signal: AbortSignal): Promise<void> {
  for (;;) {
    const { state, screenVersion } = pane
    if (matches(pattern, (await pane.screen.capture(SEARCHED_LINES)).text)) return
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

function matches(pattern: RegExp, text: string): boolean {
  try {
    return runInNewContext('pattern.test(text)', { pattern, text }, { timeout: MATCH_LIMIT_MS }) === true
  } catch {
    throw new CallsignError('INVALID_INPUT', `The pattern ${pattern} takes too long to match. Use a simpler one.`)
  }
}
