import { expect, test } from 'vitest'
import { cleanTitle } from '../../src-shared/generated-titles.ts'
import { NamingWorld } from './naming-fixture.ts'

const DAY = 86_400

async function requested() {
  const world = new NamingWorld()
  const handle = world.conversation('one')
  const request = async () => {
    world.naming.generation.request(handle, 'the prompt')
    await world.pass()
  }
  await request()
  return { world, handle, request, starts: () => world.generations.map(({ at }) => at) }
}

test('starts come at once, 30 s after a failure and 5 min after the second, last 20 s, and never a fourth', async () => {
  const { world, handle, request, starts } = await requested()
  world.generations[0]?.fail()
  await world.pass(10)
  expect(world.nameOf(handle).titleProblem).toBe('It is busy. Callsign will try again.')
  await request()
  await world.pass(DAY)
  await request()
  expect(starts()).toEqual([0, 30, 30 + 20 + 300])
  expect(world.nameOf(handle)).toMatchObject({ source: 'prompt', titleProblem: 'There was no answer within 20 s.' })
  expect(world.names.get(handle).title.prompt).toBeUndefined()
})

test('a start that a crash cuts short is counted, and restarts add none', async () => {
  const { world, request, starts } = await requested()
  for (let restart = 0; restart < 100; restart++) {
    world.crash()
    await request()
    await world.pass(9.98)
  }
  expect(starts()).toEqual([0, 50, 370])
})

test('the budget moves over when a pending handle binds, and so does an answer under way', async () => {
  const { world, handle: known, starts } = await requested()
  world.generations[0]?.fail()
  const pending = world.store.transact(() => world.names.createPending('codex', '/')).handle
  world.naming.generation.request(pending, 'the prompt')
  await world.pass()
  world.store.transact(() => {
    world.names.bind(pending, { sessionId: 'one' })
    world.names.discardIfPending(pending)
  })
  world.generations[1]?.fail()
  await world.pass(DAY)
  expect(starts()).toEqual([0, 0, 30])
  expect(world.names.get(known).title.starts).toBe(3)
})

test('a missing CLI or the setting being off uses up no start', async () => {
  const world = new NamingWorld()
  const handle = world.conversation('one')
  for (const [isOn, isInstalled] of [
    [false, true],
    [true, false],
    [true, false],
    [true, false],
    [true, true],
  ] as const) {
    Object.assign(world, { isOn, isInstalled })
    world.naming.generation.request(handle, 'the prompt')
    await world.pass()
  }
  expect(world.nameOf(handle).titleProblem).toContain('not on the PATH')
  expect(world.generations).toHaveLength(1)
  expect(world.names.get(handle).title.starts).toBe(1)
})

test('turning the setting off stops a retry that is waiting', async () => {
  const { world, starts } = await requested()
  world.isOn = false
  await world.pass(DAY)
  expect(starts()).toEqual([0])
})

test("titles are made one at a time, and a late one does not replace the user's rename", async () => {
  const { world, handle } = await requested()
  const second = world.conversation('two')
  world.naming.generation.request(second, 'another prompt')
  world.rename(handle, 'Mine')
  await world.pass(5)
  expect(world.generations).toHaveLength(1)
  for (const call of [0, 1]) {
    world.generations[call]?.succeed('Made up')
    await world.pass()
  }
  expect([world.nameOf(handle), world.nameOf(second)]).toMatchObject([
    { text: 'Mine' },
    { text: 'Made up', source: 'generated' },
  ])
})

test('a refusal counts as a failure, which is reported until a title comes', async () => {
  const { world, handle, starts } = await requested()
  world.generations[0]?.succeed("I'm sorry, I can't help with that.")
  await world.pass(30)
  expect([world.nameOf(handle).source, starts()]).toEqual(['prompt', [0, 30]])
  expect(world.nameOf(handle).titleProblem).toContain('The answer was no title: "I\'m sorry')
  world.generations[1]?.succeed('Made up')
  await world.pass()
  expect(world.nameOf(handle).titleProblem).toBeUndefined()
})

test.each([
  ['"Fix login redirect"', 'Fix login redirect'],
  ['**Title:** `Fix login redirect`.', 'Fix login redirect'],
  ['# “Réparer la connexion”\n\nThis title says what it is about.', 'Réparer la connexion'],
  ['Here is a short title:\n\n- Fix login redirect', 'Fix login redirect'],
  ['Sure! Here is the title: "Fix login redirect"', 'Fix login redirect'],
  ['<think>\nShort.\n</think>\n```json\n{"title": "Fix login"}\n```', 'Fix login'],
  ['「ログイン修正」。', 'ログイン修正'],
  ['Rename `user_id` in **auth**', 'Rename user_id in auth'],
  ['Port __init__ to C#', 'Port __init__ to C#'],
  ['Sorry, no.', undefined],
  ['I cannot help with that', undefined],
  ['API Error: 400', undefined],
  ['The request is about a redirect that loops for ever once the session cookie has expired.', undefined],
  ['{"answer": 1}', undefined],
  ['"..."', undefined],
  ['', undefined],
])('the answer %j gives the title %j', (answer, title) => {
  expect(cleanTitle(answer)).toBe(title)
})
