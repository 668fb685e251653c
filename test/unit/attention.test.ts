import { expect, test } from 'vitest'
import { alertText } from '../../src-shared/alerts.ts'
import { markOf, WaitingRound, waitingIn } from '../../src-shared/attention.ts'
import type { Pane } from '../../src-shared/model.ts'

const waiting = (id: string, day: number, rest: Partial<Pane>) =>
  ({ id, kind: 'codex', state: 'idle', waitingSince: `2026-01-0${day}`, ...rest }) as Pane
const DONE = waiting('done', 1, { unseen: true, lastTurn: { outcome: 'done' } })
const OLD = waiting('old', 2, { state: 'blocked' })
const NEW = waiting('new', 6, { state: 'blocked' })

test('only a turn that went well is called finished, and the rest rank with the blocked', () => {
  const panes = [
    NEW,
    DONE,
    OLD,
    waiting('seen', 1, { waitingSince: undefined, lastTurn: { outcome: 'failed' } }),
    waiting('failed', 3, { unseen: true, lastTurn: { outcome: 'failed', error: 'Overloaded' } }),
    waiting('stopped', 4, { unseen: true, lastTurn: { outcome: 'interrupted' } }),
    waiting('unsent', 5, { unsent: { text: 'Go', reason: 'It exited.' } }),
    waiting('stuck', 7, { queued: [{ id: 'q', text: 'Go' }], queueWaiting: 'It has a draft.' }),
  ]
  expect(waitingIn(panes).map((pane) => [markOf(pane), alertText(pane)])).toEqual([
    ['blocked', 'Codex needs your answer.'],
    ['failed', 'The turn failed: Overloaded'],
    ['interrupted', 'Codex was interrupted.'],
    ['unsent', 'Codex has not taken its prompt. It exited.'],
    ['blocked', 'Codex needs your answer.'],
    ['unsent', 'Its queue has stopped. It has a draft.'],
    ['failed', 'The turn failed.'],
    ['unseen', 'Codex has finished.'],
  ])
})

test.for([
  ['elsewhere', ['old', 'new', 'done', 'old']],
  ['new', ['old', 'done', 'old', 'new']],
  ['old', ['new', 'done', 'old', 'new']],
] as const)('from %s, the next-agent key skips no blocked agent and reaches every one', ([from, expected]) => {
  const round = new WaitingRound()
  let at: string | undefined = from
  expect(expected.map(() => (at = round.next([NEW, DONE, OLD], at)?.id))).toEqual(expected)
})
