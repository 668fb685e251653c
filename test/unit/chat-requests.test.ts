import { expect, test } from 'vitest'
import type { Ask } from '../../src-main/agents/chat.ts'
import { Requests, type Outcome } from '../../src-main/sessions/requests.ts'

const PERMISSION: Ask = {
  id: 'p',
  title: 'Run this command?',
  tool: { kind: 'command', name: 'Bash', subject: 'rm -r build' },
  wider: ['always-1', 'always-2'].map((id) => ({ id, label: 'Always allow' })),
}
const QUESTIONS: Ask = {
  id: 'q',
  questions: [
    { text: 'How many?', options: [{ label: '2' }, { label: '1' }], takesText: false },
    { text: 'Which?', options: [{ label: 'A' }, { label: 'B' }], takesText: true, multiple: true },
  ],
}

function asking(...asks: Ask[]) {
  const [requests, outcomes] = [new Requests(), [] as Outcome[]]
  for (const ask of asks) requests.add(ask.id, ask)
  const answer = (choices: string[], more = {}) =>
    requests.answer({ choices, ...more }, async (outcome) => void outcomes.push(outcome))
  return { requests, outcomes, answer }
}

test('a late or a second answer never approves the next request', async () => {
  const { requests, outcomes, answer } = asking(PERMISSION, { ...PERMISSION, id: 'next' })
  const [first, second] = [answer(['allow'], { request: 'p' }), answer(['allow'])]
  await expect(second).rejects.toMatchObject({ failure: { code: 'NOT_ASKING' } })
  await first
  await expect(answer(['allow'], { request: 'p' })).rejects.toMatchObject({ failure: { code: 'NOT_ASKING' } })
  expect([outcomes.length, requests.shown?.id]).toEqual([1, 'next'])
})

test('questions are asked one at a time, and answered together', async () => {
  const { requests, outcomes, answer } = asking(QUESTIONS)
  const { id: request } = requests.shown!
  await answer(['1'], { request })
  await expect(answer(['A'], { request })).rejects.toMatchObject({ failure: { code: 'NOT_ASKING' } })
  await answer(['a', 'option-2'], { text: 'And C' })
  expect(outcomes).toMatchObject([{ verdict: { answers: [['1'], ['A', 'B', 'And C']] } }])
})

test.for<[string[], object, string]>([
  [['yes'], {}, 'not one of its choices: allow, always-1 (Always allow)'],
  [['Always allow'], {}, 'the label of several'],
  [['allow', 'deny'], {}, 'only one choice'],
  [['allow'], { text: 'but carefully' }, 'only with "deny"'],
  [[], {}, 'Give one of its choices'],
])('the answer %j %j is refused, and the request stays', async ([choices, more, message]) => {
  const { requests, outcomes, answer } = asking(PERMISSION)
  await expect(answer(choices, more)).rejects.toThrow(message)
  expect([outcomes, requests.shown?.text]).toEqual([[], 'Run this command?\nBash: rm -r build'])
})

test('an answer that does not reach the agent can be given again', async () => {
  const { requests, outcomes, answer } = asking(PERMISSION)
  await expect(requests.answer({ choices: ['allow'] }, () => Promise.reject(new Error('No')))).rejects.toThrow('No')
  await answer(['Deny'], { text: 'Not that one' })
  expect(outcomes).toMatchObject([{ verdict: { type: 'deny', reason: 'Not that one' } }])
})
