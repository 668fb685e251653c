import { expect } from 'vitest'
import { test } from './fixtures.ts'

test('a new conversation is named for its folder or its prompt, and can be renamed before any turn', async ({
  box,
}) => {
  const pane = await box.spawn('claude')
  expect(pane).toMatchObject({
    title: 'shop',
    name: { text: 'shop', source: 'directory', revision: 1 },
    sessionUnknown: expect.any(String),
  })
  expect(pane).not.toHaveProperty('sessionId')
  expect(await box.json(['rename', pane.id, '  Login  '])).toMatchObject({
    accepted: true,
    name: { text: 'Login', source: 'user', revision: 2 },
  })
  expect((await box.list()).tabs).toEqual([{ id: pane.tabId, title: 'Login', paneIds: [pane.id] }])
  expect((await box.spawn('codex', '--prompt', 'fix\nthe build')).name).toMatchObject({
    text: 'fix the build',
    source: 'prompt',
  })
})

test('a suggestion never replaces a name that a person chose, and the answer says what won', async ({ box }) => {
  const { id } = await box.spawn('claude')
  const suggest = (name: string) => box.json(['rename', id, name, '--intent', 'suggest'])
  expect(await suggest('First idea')).toMatchObject({ accepted: true, name: { source: 'agent' } })
  expect(await suggest('Second idea')).toMatchObject({ accepted: false, name: { text: 'First idea' } })
  await box.json(['rename', id, 'Mine'])
  expect(await suggest('Third idea')).toMatchObject({
    accepted: false,
    name: { text: 'Mine', source: 'user', revision: 3 },
  })
})

test("a rename is a suggestion from an agent's pane, and the user's from a shell", async ({ box }) => {
  box.script('claude', 'callsign rename . Suggested; sleep 600')
  const agent = await box.spawn('claude')
  await box.waitForText(agent.id, 'Renamed')
  expect((await box.show(agent.id)).name).toMatchObject({ text: 'Suggested', source: 'agent' })
  const shell = await box.spawn('shell')
  await box.json(['send', shell.id, 'callsign rename suggested Chosen'])
  await box.waitForText(shell.id, 'Renamed')
  expect((await box.show(agent.id)).name).toMatchObject({ text: 'Chosen', source: 'user' })
})

test('of several renames guarded by one revision, exactly one lands', async ({ box }) => {
  const { id } = await box.spawn('claude')
  const runs = await Promise.all(
    ['a', 'b', 'c', 'd'].map((name) => box.run(['rename', id, name, '--if-revision', '1', '--json'])),
  )
  const { name } = await box.show(id)
  expect(name?.revision).toBe(2)
  const refused = runs.filter(({ code }) => code === 1).map(({ stdout }) => JSON.parse(stdout).error)
  expect(refused).toMatchObject([1, 2, 3].map(() => ({ code: 'CONFLICT', name: { text: name?.text, revision: 2 } })))
})

test("a tab is its first agent's conversation, then the next agent's, then plain", async ({ box }) => {
  const first = await box.spawn('claude', '--name', 'First')
  await box.spawn('shell', '--split', first.id, '--name', 'Shell')
  const second = await box.spawn('codex', '--split', 'Shell', '--name', 'Second')
  const titles = async () => Object.values(await box.list()).flatMap((items) => items.map(({ title }) => title))

  await box.json(['rename', first.tabId, 'Renamed'])
  expect(await titles()).toEqual(['Renamed', 'Renamed', 'Shell', 'Second'])
  await box.json(['close', first.id])
  expect(await titles()).toEqual(['Second', 'Shell', 'Second'])
  await box.json(['close', second.id])
  await box.spawn('opencode', '--split', first.tabId, '--name', 'Third')
  await box.json(['rename', first.tabId, 'Plain'])
  expect(await titles()).toEqual(['Plain', 'Shell', 'Third'])
})

test("a tab that shows a conversation's name renames it, after a swap with a shell and back too", async ({ box }) => {
  const [agent, shell] = [await box.spawn('claude'), await box.spawn('shell', '--name', 'Shell')]
  const titles = async () => Object.values(await box.list()).flatMap((items) => items.map(({ title }) => title))
  const swap = () => box.json(['swap', agent.id, shell.id])
  await swap()
  await box.json(['rename', shell.tabId, 'Swapped'])
  expect(await titles()).toEqual(['Shell', 'Swapped', 'Shell', 'Swapped'])

  await box.spawn('shell', '--split', shell.id, '--name', 'Beside')
  await swap()
  await box.json(['rename', agent.tabId, 'Back'])
  expect(await titles()).toEqual(['Back', 'Shell', 'Back', 'Beside', 'Shell'])
  await box.json(['rename', agent.id, 'Later'])
  expect(await titles()).toEqual(['Later', 'Shell', 'Later', 'Beside', 'Shell'])
  expect((await box.refusal(['rename', agent.tabId, ''])).code).toBe('INVALID_NAME')
})

test('a tab with one pane has one name, and an empty name clears a plain label', async ({ box }) => {
  const { id, tabId } = await box.spawn('shell')
  const titles = async () => Object.values(await box.list()).flatMap((items) => items.map(({ title }) => title))
  await box.json(['rename', tabId, 'One'])
  expect(await titles()).toEqual(['One', 'One'])

  const beside = await box.spawn('shell', '--split', id)
  await box.json(['rename', tabId, 'Both'])
  expect(await box.json(['rename', tabId, ''])).toMatchObject({ name: { text: 'One' } })
  await box.json(['rename', tabId, 'Both'])
  expect(await titles()).toEqual(['Both', 'One', 'shop'])
  await box.json(['close', id])
  expect(await titles()).toEqual(['Both', 'Both'])

  expect((await box.refusal(['rename', beside.id, '', '--intent', 'suggest'])).code).toBe('INVALID_NAME')
  expect((await box.run(['rename', 'Both', ''])).stdout).toBe('Cleared its label. It shows "shop".\n')
  expect(await titles()).toEqual(['shop', 'shop'])
})

test("a plain pane shows its label, else its program's title, else its command; an agent's title is never taken", async ({
  box,
}) => {
  const body = 'read -r go; printf "\\033]0;from the program\\007titled"; sleep 600'
  box.script('titler', body)
  box.script('claude', body)
  const [plain, agent] = [await box.spawn('shell', '--', 'titler', '-v'), await box.spawn('claude')]
  expect(plain.title).toBe('titler -v')
  expect(plain).not.toHaveProperty('name')
  for (const { id } of [plain, agent]) await box.json(['send', id, '\r', '--raw'])
  expect((await box.waitForText(plain.id, 'titled')).title).toBe('from the program')
  expect((await box.waitForText(agent.id, 'titled')).title).toBe('shop')
  await box.json(['rename', plain.id, 'Label'])
  expect((await box.show(plain.id)).title).toBe('Label')
})

test('a target is an id, then an exact name, then a name in any case; two matches are listed', async ({ box }) => {
  const [upper, lower] = [await box.spawn('claude', '--name', 'Straße'), await box.spawn('codex', '--name', 'straße')]
  await box.spawn('shell', '--name', upper.id)
  expect((await box.show('straße')).id).toBe(lower.id)
  expect((await box.show(upper.id)).id).toBe(upper.id)
  expect((await box.show(lower.tabId)).id).toBe(lower.id)
  const refusal = await box.refusal(['close', 'STRASSE'])
  expect(refusal).toMatchObject({ code: 'AMBIGUOUS', candidates: [{ id: upper.id }, { id: lower.id }] })
  expect(refusal.message).toContain(lower.id)
  await box.json(['close', lower.id])
  expect((await box.show('STRASSE')).id).toBe(upper.id)
})

test('names and folders stay text, and the table lines up', async ({ box }) => {
  const name = `'); DROP TABLE panes; -- $(id) "日本語"`
  await box.spawn('claude', '--name', name, '--cwd', box.folder('home/odd\x1b[31m'))
  await box.spawn('shell', '--name', 'x')
  expect((await box.show(name)).title).toBe(name)
  const [, first = '', second = ''] = (await box.run(['list'])).stdout.split('\n')
  expect(first).toContain('~/odd\\x1b[31m')
  expect(first.indexOf('claude') + '日本語'.length).toBe(second.indexOf('shell'))
})

test('a name given at the start can be a suggestion', async ({ box }) => {
  const { name } = await box.json(['spawn', 'claude', '--name', 'A guess', '--intent', 'suggest'])
  expect(name).toMatchObject({ text: 'A guess', source: 'agent' })
})
