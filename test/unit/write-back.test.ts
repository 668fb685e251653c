import { expect, test } from 'vitest'
import { NamingWorld } from './naming-fixture.ts'

const DAY = 86_400

async function renamed(source: 'user' | 'generated' = 'user') {
  const world = new NamingWorld()
  const handle = world.conversation('one')
  world.rename(handle, 'Ours', source)
  await world.pass()
  const end = async (how: 'succeed' | 'fail', seconds = 0) => {
    world.writes.at(-1)?.[how]()
    await world.pass(seconds)
  }
  const retitle = async (text: string) => {
    world.retitle('one', text)
    await world.naming.incoming.check(handle)
    await world.pass()
  }
  return {
    world,
    handle,
    end,
    retitle,
    name: () => world.nameOf(handle),
    cycles: () => world.writes.map(({ at }) => at),
  }
}

test('cycles come at once, after 5 s and after 30 s; then it says why, and the name stays', async () => {
  const { world, handle, end, name, cycles } = await renamed()
  await end('fail', 5)
  expect(name()).toMatchObject({ sync: 'pending', syncReason: expect.stringContaining('It is busy.') })
  await end('fail', 30)
  await end('fail', DAY)
  world.crash()
  world.naming.writeBack.reconsider(handle)
  await world.naming.incoming.check(handle)
  await world.pass(DAY)
  expect(cycles()).toEqual([0, 5, 35])
  expect(name()).toMatchObject({
    text: 'Ours',
    revision: 2,
    sync: 'unsynced',
    syncReason: expect.stringContaining('It is busy.'),
  })
})

test('a restart during each write adds no cycle, and the last is still read back', async () => {
  const { world, name, cycles } = await renamed()
  for (const seconds of [5, 30]) {
    world.crash()
    await world.pass(seconds)
  }
  world.retitle('one', 'Ours')
  world.crash()
  await world.pass(DAY)
  expect([cycles(), name().sync]).toEqual([[0, 5, 35], 'synced'])
})

test('a newer name replaces queued work, and the echo of the older is nothing', async () => {
  const { world, handle, end, name } = await renamed()
  world.rename(handle, 'Second')
  world.rename(handle, 'Third')
  await end('succeed')
  expect(name()).toMatchObject({ text: 'Third', sync: 'pending' })
  await end('succeed', DAY)
  expect(world.writes.map(({ text }) => text)).toEqual(['Ours', 'Third'])
  expect(name()).toMatchObject({ text: 'Third', sync: 'synced' })
})

test("the user's names are written first, and a title is made meanwhile", async () => {
  const { world, end } = await renamed()
  world.rename(world.conversation('two'), 'Generated', 'generated')
  await world.pass(1)
  world.rename(world.conversation('three'), 'Chosen')
  world.naming.generation.request(world.conversation('four'), 'a prompt')
  await world.pass()
  expect(world.generations).toHaveLength(1)
  for (let write = 0; write < 3; write++) await end('succeed')
  expect(world.writes.map(({ text }) => text)).toEqual(['Ours', 'Chosen', 'Generated'])
})

test("the echo of a generated name does not make it the user's, and typing a former name again does", async () => {
  const { end, name, retitle } = await renamed('generated')
  await end('succeed')
  await retitle('Ours')
  expect(name()).toMatchObject({ source: 'generated', sync: 'synced' })
  await retitle('Typed')
  await retitle('Ours')
  expect(name()).toMatchObject({ text: 'Ours', source: 'user', sync: 'synced' })
})

test('a rename in the agent that is heard of late loses to a later one here, and beats a write that is waiting', async () => {
  const { world, handle, end, name } = await renamed()
  await end('succeed')
  world.retitle('one', 'Earlier, in the agent')
  await world.pass(1)
  world.rename(handle, 'Later, here')
  await world.pass()
  expect(name().text).toBe('Later, here')
  await end('fail', 1)
  world.retitle('one', 'Last, in the agent')
  await world.pass(DAY)
  expect([name(), world.writes.length]).toMatchObject([
    { text: 'Last, in the agent', source: 'user', sync: 'synced' },
    2,
  ])
})

test("a write waits for the agent's own title; one that comes later still is written over, within the budget", async () => {
  const world = new NamingWorld()
  const handle = world.conversation('one')
  world.askedAt = Date.now()
  world.rename(handle, 'Ours')
  await world.pass(8)
  world.writes[0]?.succeed()
  await world.pass(2)
  world.retitle('one', 'Its own')
  await world.naming.incoming.check(handle)
  await world.pass()
  world.writes[1]?.succeed()
  await world.pass()
  expect(world.writes.map(({ at, text }) => [at, text])).toEqual([
    [8, 'Ours'],
    [10, 'Ours'],
  ])
  expect(world.names.get(handle)).toMatchObject({ name: { text: 'Ours', sync: 'synced' }, write: { cycles: 2 } })
})

test('a missing CLI is the reason given, and opening the conversation tries again', async () => {
  const world = new NamingWorld()
  const handle = world.conversation('one')
  world.isInstalled = false
  world.rename(handle, 'Ours')
  await world.pass(DAY)
  expect(world.nameOf(handle)).toMatchObject({ sync: 'unsynced', syncReason: '`codex` is not on the PATH.' })
  world.isInstalled = true
  world.naming.writeBack.reconsider(handle)
  await world.pass()
  expect(world.writes).toHaveLength(1)
})
