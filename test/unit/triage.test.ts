import { expect, test } from 'vitest'
import { hasArrived, Triage } from '../../src-renderer/inbox/triage.ts'
import type { Pane } from '../../src-shared/model.ts'

const agent = (id: string, state: string, day?: number, rest = {}) =>
  ({ id, kind: 'codex', state, waitingSince: day && `2026-01-0${day}`, ...rest }) as Pane
const finished = (id: string, day: number) => agent(id, 'idle', day, { unseen: true, lastTurn: { outcome: 'done' } })
const PANES = [
  agent('busy', 'working'),
  finished('done', 1),
  agent('c', 'blocked', 4),
  agent('b', 'blocked', 3),
  agent('a', 'blocked', 2),
  agent('shell', 'running', undefined, { kind: 'shell' }),
]
const withChanged = (...changed: Pane[]) => PANES.map((pane) => changed.find(({ id }) => id === pane.id) ?? pane)
const listed = ({ state }: Triage) => state.rows.map(({ pane }) => pane.id).join(' ')

test('it opens at the longest wait, or at the group or the pane that is asked for', () => {
  const starts = [{}, { show: 'finished' }, { show: 'working' }, { show: 'failed' }, { paneId: 'c' }] as const
  expect(starts.map((start) => new Triage(PANES, start).state.currentId)).toEqual(['a', 'done', 'busy', 'a', 'c'])
})

test('rows keep their places while they are watched, whatever opens, closes or changes', () => {
  const triage = new Triage(PANES, {})
  const changed = withChanged(agent('busy', 'blocked', 1), agent('a', 'working')).filter(({ id }) => id !== 'b')
  const panes = [agent('opened', 'blocked', 5), ...changed]
  triage.update(panes, true)
  expect(listed(triage)).toBe('a b c done busy opened')
  expect(triage.state.rows.filter(hasArrived).map(({ pane }) => pane.id)).toEqual(['busy', 'opened'])
  triage.update(panes, false)
  expect([listed(triage), triage.state.currentId]).toEqual(['busy c opened done a', 'a'])
})

test('after an answer it goes to what has come since, then on down, and last to what was put off', () => {
  const triage = new Triage(PANES, {})
  const changed = [agent('busy', 'blocked', 1)]
  triage.update(withChanged(...changed), true)
  triage.step(1)
  const visited = []
  for (let id = triage.state.currentId; id !== undefined; id = triage.state.currentId) {
    visited.push(id)
    changed.unshift(agent(id, 'working'))
    triage.update(withChanged(...changed), true)
    triage.moveOnFrom(id)
  }
  expect(visited).toEqual(['b', 'busy', 'c', 'done', 'a'])
})

test('an answer that is taken late does not move a reader who has gone on', () => {
  const triage = new Triage(PANES, {})
  triage.step(2)
  triage.moveOnFrom('a')
  expect([listed(triage), triage.state.currentId]).toEqual(['a b c done busy', 'c'])
})

test('an agent that is slow to go on after its answer is not shown again, until it waits anew', () => {
  const triage = new Triage([agent('a', 'blocked', 1)], {})
  triage.moveOnFrom('a')
  triage.update([agent('a', 'blocked', 1)], true)
  expect(triage.state.currentId).toBeUndefined()
  triage.update([agent('a', 'blocked', 2)], true)
  expect(triage.state.currentId).toBe('a')
})
