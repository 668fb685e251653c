import { createConnection } from 'node:net'
import { createInterface } from 'node:readline'
import { expect } from 'vitest'
import { readAddress } from '../../src-client/address.ts'
import { HELLO, PROTOCOL_VERSION } from '../../src-shared/hello.ts'
import { applyChange } from '../../src-shared/workspace-changes.ts'
import { agentIn, setState } from '../support/reporting-agent.ts'
import type { Sandbox } from '../support/sandbox.ts'
import { test } from './fixtures.ts'

/** A client that says only what the test has it say. */
function connectBare(box: Sandbox) {
  const { socket: path, token } = readAddress(box.data)!
  const socket = createConnection(path).on('error', () => undefined)
  const heard: any[] = []
  createInterface(socket).on('line', (line) => heard.push(JSON.parse(line)))
  socket.write(`${token}\n`)
  const send = (message: object) => socket.write(`${JSON.stringify(message)}\n`)
  let lastId = 0
  async function exchange(message: object) {
    const id = ++lastId
    send({ ...message, id })
    await expect.poll(() => heard.find((one) => one.id === id)).toBeDefined()
    return heard.find((one) => one.id === id)
  }
  return {
    send,
    exchange,
    ask: (op: string) => exchange({ type: 'request', op, input: {} }),
    heard: (type: string) => heard.filter((one) => one.type === type),
    [Symbol.dispose]: () => socket.destroy(),
  }
}

test('a client that states no version is served', async ({ box }) => {
  using client = connectBare(box)
  expect(await client.ask('list')).toMatchObject({ result: { panes: [] } })
})

test("a client of a later version learns the core's, and can only ask for its status and stop it", async ({ box }) => {
  using client = connectBare(box)
  const later = PROTOCOL_VERSION + 1
  const { result } = await client.exchange({ ...HELLO, protocol: later, addedLater: true })
  expect(result).toEqual({ protocol: PROTOCOL_VERSION })
  const error = { code: 'UNSUPPORTED_PROTOCOL', message: expect.stringMatching(`version ${later}.*callsign stop`) }
  client.send({ type: 'watch' })
  expect(await client.ask('list')).toMatchObject({ error })
  expect(client.heard('refused')).toMatchObject([{ error }])
  expect(await client.ask('status')).toMatchObject({ result: { home: box.data } })
  expect(await client.ask('stop')).toMatchObject({ result: {} })
})

test('focus and zoom reach a window that shows no terminal, and no other watcher', async ({ box }) => {
  const { id: paneId } = await box.spawn('shell')
  await box.json(['focus', paneId])
  using watcher = connectBare(box)
  watcher.send(HELLO)
  watcher.send({ type: 'watch' })
  watcher.send({ type: 'attach', stream: 1, paneId })
  await watcher.ask('list')

  using window = connectBare(box)
  window.send({ ...HELLO, window: true })
  window.send({ type: 'watch' })
  await window.ask('list')
  await box.json(['zoom', paneId])
  await Promise.all([window.ask('list'), watcher.ask('list')])
  expect(window.heard('reveal')).toEqual([
    { type: 'reveal', paneId },
    { type: 'reveal', paneId, zoom: true },
  ])
  expect(watcher.heard('reveal')).toEqual([])
})

test('a window of a release that sends no hello is known once it attaches a terminal', async ({ box }) => {
  const { id: paneId } = await box.spawn('shell')
  using window = connectBare(box)
  window.send({ type: 'attach', stream: 1, paneId })
  await box.json(['focus', paneId])
  await expect.poll(() => window.heard('reveal')).toEqual([{ type: 'reveal', paneId }])
})

test('a change of state sends one pane to a client that takes changes, and all to one that does not', async ({
  box,
}) => {
  const { id } = await agentIn(box, 'Changing', 'idle')
  await agentIn(box, 'Still', 'idle')
  using client = connectBare(box)
  using older = connectBare(box)
  client.send({ ...HELLO, takesChanges: true })
  for (const one of [client, older]) one.send({ type: 'watch' })
  await Promise.all([client.ask('list'), older.ask('list')])
  await setState(box, 'Changing', 'working')
  await Promise.all([client.ask('list'), older.ask('list')])

  const changes = client.heard('workspace-change').map(({ change }) => change)
  expect(changes).toContainEqual({
    revision: expect.any(Number),
    panes: { changed: [expect.objectContaining({ id, state: 'working' })] },
  })
  const [{ workspace: first }, ...later] = client.heard('workspace')
  expect(later).toEqual([])
  expect(changes.reduce(applyChange, first).panes[0]).toEqual(older.heard('workspace').at(-1).workspace.panes[0])
  expect(older.heard('workspace-change')).toEqual([])
})
