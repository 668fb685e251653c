import { on, once } from 'node:events'
import { statSync } from 'node:fs'
import { get, request as httpRequest, type IncomingMessage } from 'node:http'
import { createConnection } from 'node:net'
import { join } from 'node:path'
import { createInterface } from 'node:readline'
import { json } from 'node:stream/consumers'
import { expect } from 'vitest'
import { WebSocket } from 'ws'
import { readAddress } from '../../src-client/address.ts'
import { MAX_MESSAGE_BYTES } from '../../src-shared/limits.ts'
import type { Sandbox } from '../support/sandbox.ts'
import { test } from './fixtures.ts'

function rawSocket(box: Sandbox, token = readAddress(box.data)!.token) {
  const socket = createConnection(readAddress(box.data)!.socket)
  const lines = on(createInterface(socket), 'line')
  socket.write(`${token}\n`)
  const exchange = async (line: string) => {
    socket.write(`${line}\n`)
    return JSON.parse((await lines.next()).value[0])
  }
  return { socket, exchange }
}

test('the data folder, the store, the socket and the token are private to the user', ({ box }) => {
  const paths = ['', 'callsign.db', 'callsign.db-wal', 'run', 'run/core.sock', 'run/address.json']
  expect(paths.filter((path) => (statSync(join(box.data, path)).mode & 0o077) !== 0)).toEqual([])
})

test('the socket runs nothing without the token', async ({ box }) => {
  const { exchange } = rawSocket(box, 'a guess')
  const spawn = JSON.stringify({ type: 'request', id: 1, op: 'spawn', input: { kind: 'shell' } })
  expect(await exchange(spawn)).toMatchObject({ type: 'refused', error: { code: 'UNAUTHORIZED' } })
  expect((await box.list()).panes).toEqual([])
})

test('the socket takes one message by HTTP too, with the same token and the same checks', async ({ box }) => {
  const { socket: socketPath, token } = readAddress(box.data)!
  const post = async (bearer: string, body: string) => {
    const posting = httpRequest({ socketPath, method: 'POST', headers: { authorization: `Bearer ${bearer}` } })
    return json((await once(posting.end(body), 'response'))[0])
  }
  const spawn = (name: string) =>
    JSON.stringify({ type: 'request', id: 1, op: 'spawn', input: { kind: 'shell', name } })
  expect(await post('a guess', spawn('Guessed'))).toMatchObject({ error: { code: 'UNAUTHORIZED' } })
  expect(await post(token, 'not json')).toMatchObject({ error: { code: 'INVALID_MESSAGE' } })
  expect(await post(token, spawn('x'.repeat(MAX_MESSAGE_BYTES)))).toMatchObject({ error: { code: 'TOO_LARGE' } })
  expect(await post(token, spawn('Posted'))).toMatchObject({ id: 1, result: { title: 'Posted' } })
  expect((await box.list()).panes).toMatchObject([{ title: 'Posted' }])
})

test('a malformed or oversized message gets an error, changes nothing, and leaves the connection usable', async ({
  box,
}) => {
  const pane = await box.spawn('claude', '--name', 'Kept')
  const { socket, exchange } = rawSocket(box)
  const request = (op: string, input: unknown) => JSON.stringify({ type: 'request', id: 7, op, input })
  const rename = (extra: object) => request('rename', { target: pane.id, name: 'Lost', ...extra })
  const cases: [line: string, code: string, cause: string][] = [
    ['not json', 'INVALID_MESSAGE', 'JSON'],
    ['null', 'INVALID_MESSAGE', 'Malformed'],
    ['{"type":"fit","stream":1,"cols":1e9,"rows":1}', 'INVALID_MESSAGE', 'cols'],
    [request('constructor', {}), 'INVALID_MESSAGE', 'no operation'],
    [request('spawn', { kind: 'shell', args: ['a\0b'] }), 'INVALID_INPUT', 'NUL'],
    ...[null, '2', 1.5, -1].map((ifRevision): [string, string, string] => [
      rename({ ifRevision }),
      'INVALID_INPUT',
      'ifRevision',
    ]),
    [rename({ if_revision: 1 }), 'INVALID_INPUT', 'if_revision'],
    [rename({ name: 'x'.repeat(MAX_MESSAGE_BYTES) }), 'TOO_LARGE', '8 MiB'],
  ]
  for (const [line, code, cause] of cases) {
    expect
      .soft((await exchange(line)).error, line.slice(0, 80))
      .toEqual({ code, message: expect.stringContaining(cause) })
  }
  expect(await exchange(request('list', {}))).toMatchObject({ id: 7, result: { panes: [{ name: pane.name }] } })
  socket.destroy()
})

test('the page needs its token, a loopback Host and its own Origin, and serves no other file', async ({ box }) => {
  const { port, pageToken: token } = readAddress(box.data)!
  const fetchRaw = async (path: string, headers = {}) => {
    const [response] = (await once(get({ host: '127.0.0.1', port, path, headers }), 'response')) as [IncomingMessage]
    return response.resume()
  }
  const statusOf = async (path: string, headers = {}) => (await fetchRaw(path, headers)).statusCode
  const page = `/?token=${token}`

  expect((await fetchRaw(page)).headers['content-security-policy']).toContain("default-src 'none'")
  expect(await statusOf(page, { host: 'localhost:9000' })).toBe(200)
  expect([await statusOf('/'), await statusOf('/?token=wrong'), await statusOf('//')]).toEqual([401, 401, 401])
  expect(await statusOf(page, { host: `127.0.0.1.example.com:${port}` })).toBe(403)
  expect(await statusOf(page, { origin: 'http://example.com' })).toBe(403)
  expect(await statusOf('/assets/..%2f..%2fnode%2fcli.js')).toBe(404)
  expect(await statusOf(`/../node/cli.js?token=${token}`)).toBe(404)
})

test.skipIf(process.platform !== 'linux')(
  'the page listens on 127.0.0.1 alone (needs Linux, where all of 127/8 is local)',
  async ({ box }) => {
    await expect(once(createConnection(readAddress(box.data)!.port, '127.0.0.2'), 'connect')).rejects.toThrow(
      'ECONNREFUSED',
    )
  },
)

test('the WebSocket has the same checks, and closes on a message over the limit', async ({ box }) => {
  const { port, pageToken: token } = readAddress(box.data)!
  const open = async (path: string, headers = {}) => {
    const socket = new WebSocket(`ws://127.0.0.1:${port}${path}`, { headers })
    await once(socket, 'open')
    return socket
  }
  await expect(open('/')).rejects.toThrow('401')
  await expect(open('/assets/x.js')).rejects.toThrow('401')
  await expect(open(`/?token=${token}`, { origin: 'http://127.0.0.1:1' })).rejects.toThrow('403')
  await expect(open(`/?token=${token}`, { origin: 'null' })).rejects.toThrow('403')
  await expect(open(`/?token=${token}`, { host: 'example.com', origin: 'http://example.com' })).rejects.toThrow('403')

  const socket = await open(`/?token=${token}`, { origin: `http://127.0.0.1:${port}` })
  socket.send('x'.repeat(MAX_MESSAGE_BYTES + 1))
  expect((await once(socket, 'close'))[0]).toBe(1009)
  expect(await box.list()).toEqual({ tabs: [], panes: [] })
})

test("the page keeps its address, from version 0.1 too, and the socket's token is new each time", async ({ box }) => {
  const first = readAddress(box.data)!
  await box.stop()
  box.write('data/run/address.json', { socket: first.socket, port: first.port, token: 'from-before' })
  const { url } = await box.serve()
  expect(url).toBe(`http://127.0.0.1:${first.port}/?token=from-before`)
  const { token } = readAddress(box.data)!
  expect((await box.restart()).url).toBe(url)
  expect([token, 'from-before']).not.toContain(readAddress(box.data)!.token)
})

test("a stopped core's socket outside the data folder is never tried again", async ({ stopped: box }) => {
  const data = (box.env['CALLSIGN_HOME'] = box.folder('x'.repeat(100)))
  await box.serve()
  expect(readAddress(data)!.socket).not.toContain(data)
  await box.stop()
  expect(readAddress(data)!.socket).toBe('')
  expect(await box.refusal(['list'])).toMatchObject({ message: expect.stringContaining('is not running') })
})
