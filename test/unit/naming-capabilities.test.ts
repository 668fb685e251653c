import { expect, test } from 'vitest'
import { NamingWorld } from './naming-fixture.ts'

test('an agent that makes no titles uses up no start, and shows no problem', async () => {
  const world = new NamingWorld()
  world.offers.generation = false
  const handle = world.conversation('s')
  world.naming.generation.request(handle, 'the prompt')
  await world.pass(600)
  expect(world.names.get(handle).title).toEqual({ starts: 0 })
  expect(world.nameOf(handle)).toMatchObject({ source: 'prompt', titleProblem: undefined })
})

test.each([
  ['writing', 'Codex has no way to be given a name.'],
  ['history', "Callsign cannot read Codex's titles."],
] as const)('a name is kept, and is unsupported, in an agent that offers no %s', async (lacking, syncReason) => {
  const world = new NamingWorld()
  world.offers[lacking] = false
  const handle = world.conversation('s')
  world.rename(handle, 'Mine')
  await world.pass(600)
  expect(world.nameOf(handle)).toMatchObject({ text: 'Mine', sync: 'unsupported', syncReason })
  expect(world.names.get(handle).write).toEqual({ cycles: 0 })
  expect(world.writes).toEqual([])
})
