import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect } from 'vitest'
import { agentIn, setState } from '../support/reporting-agent.ts'
import { Checkout } from '../support/repository.ts'
import { openShell, SHELLS } from '../support/shells.ts'
import { test } from './fixtures.ts'

const report = (state: string) => String.raw`printf '\033]7501;state=${state}:app=codex\007'`

test('a restart remembers who had finished unseen, whose turn failed, and whose it cut off', async ({ box }) => {
  const names = ['Finished', 'Seen', 'Failed', 'Cut off']
  for (const name of names) await agentIn(box, name, 'working')
  for (const name of ['Finished', 'Seen']) await setState(box, name, 'done')
  await setState(box, 'Failed', 'error')
  await (await box.connect()).call('seen', { target: 'Seen' })
  const { waitingSince } = await box.show('Finished')

  await box.crash()
  expect((await box.list()).panes.map(({ state, unseen, lastTurn }) => [state, unseen, lastTurn])).toEqual([
    ['asleep', true, { outcome: 'done' }],
    ['asleep', undefined, { outcome: 'done' }],
    ['asleep', true, { outcome: 'failed', error: 'Codex did not say why.' }],
    ['asleep', true, { outcome: 'interrupted', error: expect.stringContaining('process was ended') }],
  ])
  expect(await box.waitForState('Finished', 'idle')).toMatchObject({ unseen: true, waitingSince })

  // Its agent had saved nothing, so the one that runs now knows of no turn to carry on with.
  await box.waitForState('Cut off', 'idle')
  expect((await box.refusal(['retry', 'Cut off'])).message).toContain('has begun afresh')
})

test('an agent that will not start without its earlier variables is said to lack them, at each try', async ({
  box,
}) => {
  box.script('codex', `[ "$OPENAI_API_KEY" ] || exit 1; ${report('idle')}; cat`)
  const { id } = await box.json(['spawn', 'codex'], { OPENAI_API_KEY: 'stand-in' })
  await box.waitForState(id, 'idle')
  await box.restart()
  for (let tries = 0; tries < 2; tries++) {
    await box.json(['start', id])
    expect((await box.waitForState(id, 'exited')).notice).toContain('without your earlier OPENAI_API_KEY')
  }
})

test('an agent that dies in its turn has failed, for whoever waits on it', async ({ box }) => {
  box.script('codex', `${report('idle')}; read -r line; ${report('working')}; kill -9 $$`)
  const { id } = await box.spawn('codex')
  const error = 'Codex was ended by signal 9 in the middle of its turn.'
  expect(await box.refusal(['send', id, 'the job', '--wait'])).toMatchObject({
    code: 'TURN_FAILED',
    message: expect.stringContaining(error),
    exit: 1,
  })
  expect(await box.show(id)).toMatchObject({ state: 'exited', lastTurn: { outcome: 'failed', error } })
  expect((await box.refusal(['retry', id])).message).toContain('never saved')
})

test('a prompt that the agent did not take is not sent, and a first one is kept for a retry', async ({ box }) => {
  box.script('codex', `${report('idle')}; read -r line`)
  const other = await box.spawn('codex')
  expect((await box.refusal(['send', other.id, 'lost'])).code).toBe('EXITED')

  const { id } = await box.spawn('codex', '--prompt', 'the first job')
  const unsent = { text: 'the first job', reason: expect.stringContaining('exited') }
  await expect.poll(() => box.show(id)).toMatchObject({ unsent, waitingSince: expect.any(String) })
  box.script('codex', 'exec sleep 1000')
  const owed = await box.spawn('codex', '--prompt', 'the second job')
  await box.crash()
  expect((await box.show(id)).unsent).toEqual(unsent)
  expect((await box.show(owed.id)).unsent?.text).toBe('the second job')

  box.script(
    'codex',
    `${report('idle')}; read -r line; echo "took: $line"; ${report('working')}; ${report('done')}; cat`,
  )
  await box.json(['retry', id, '--timeout', '60'])
  expect(await box.waitForState(id, 'idle')).not.toHaveProperty('unsent')
  expect(await box.screen(id)).toContain('took: the first job')
  expect(await box.json(['retry', owed.id, '--discard'])).not.toHaveProperty('unsent')
  expect((await box.refusal(['retry', id])).message).toContain('no unfinished turn')
})

test('a set-up command that a restart cut off has not been done, and a retry runs it again', async ({ box }) => {
  Checkout.init(box)
  const runs = join(box.root, 'runs')
  const setup = `echo run >> ${runs}; echo begun; [ -e ${box.root}/go ] || sleep 1000`
  const { id } = await box.spawn('claude', '--worktree', 'slow', '--setup', setup)
  await box.waitForText(id, '^begun')
  await box.restart()
  expect(await box.show(id)).toMatchObject({ state: 'failed', error: expect.stringContaining('cut off') })

  box.write('go', '')
  await box.json(['start', id])
  await box.waitForText(id, 'claude started')
  await box.restart()
  await box.waitForText(id, 'claude started')
  expect(readFileSync(runs, 'utf8')).toBe('run\nrun\n')
})

test('a typed agent that dies in its turn leaves word of that in its shell', async ({ box }) => {
  box.script(
    'codex',
    `[ -t 0 ] || exit 0; clear; ${report('idle')}; read -r line; ${report('working')}; read -r line; kill -9 $$`,
  )
  const { id } = await openShell(box, SHELLS[0]!)
  await box.call('send', { target: id, text: 'codex' })
  await box.waitForState(id, 'idle')
  const waiting = box.refusal(['send', id, 'the job', '--wait'])
  await box.waitForState(id, 'working')
  await box.call('send', { target: id, text: '\r', raw: true })
  expect((await waiting).code).toBe('TURN_FAILED')
  expect(await box.show(id)).toMatchObject({ kind: 'shell', notice: 'Codex ended in the middle of its turn.' })
})
