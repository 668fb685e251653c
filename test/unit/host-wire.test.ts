import { duplexPair } from 'node:stream'
import { expect, test } from 'vitest'
import { RemoteHost } from '../../src-host/remote/remote-host.ts'
import { HostServer } from '../../src-host/remote/host-server.ts'
import { Journal } from '../../src-host/remote/journal.ts'
import { readLines, sendLine } from '../../src-host/remote/wire.ts'
import { ScriptedHost } from '../support/scripted-host.ts'

/* Hosts of version 1 will be running when a later core starts, so these lines never change. */

const SIZE = { cols: 9, rows: 2 }
const COMMAND = { file: 'cat', args: [], cwd: '/', env: {} }

test('a core speaks version 1', async () => {
  const [ours, its] = duplexPair()
  const heard: unknown[] = []
  const events: unknown[] = []
  readLines(its, (message) => heard.push(message))
  const host = new RemoteHost(ours, () => expect.unreachable())
  const listed = host.list()
  sendLine(its, { id: 1, result: [{ id: 't', size: SIZE, pid: 7, note: 'n', missed: [], lastEvent: 4 }] })
  expect(await listed).toEqual([{ id: 't', size: SIZE, pid: 7, note: 'n', missed: [] }])
  host.subscribe('t', (event) => events.push(event))
  const view = host.attach('t', (event) => events.push(event))
  sendLine(its, { terminal: 't', number: 5, event: { type: 'title', title: 'x' } })
  sendLine(its, { view: 2, event: { type: 'output', data: 'y' } })
  await expect
    .poll(() => events)
    .toEqual([
      { type: 'title', title: 'x' },
      { type: 'output', data: 'y' },
    ])

  void host.keep('t', 'm')
  view.drawn(1)
  view.fit(SIZE)
  view.detach()
  host.open('u', SIZE)
  void host.spawn('u', COMMAND, 'o')
  void host.write('u', 'k', 'latin1')
  void host.end('u', [8], true)
  host.close('u')
  await expect
    .poll(() => heard)
    .toEqual([
      { id: 1, call: 'list', args: [] },
      { call: 'follow', args: ['t', 4] },
      { call: 'attach', args: ['t', 2] },
      { id: 3, call: 'keep', args: ['t', 'm', 5] },
      { call: 'drawn', args: [2, 1] },
      { call: 'fit', args: [2, SIZE] },
      { call: 'detach', args: [2] },
      { call: 'open', args: ['u', SIZE] },
      { call: 'follow', args: ['u', 0] },
      { id: 4, call: 'spawn', args: ['u', COMMAND, 'o'] },
      { id: 5, call: 'write', args: ['u', 'k', 'latin1'] },
      { id: 6, call: 'end', args: ['u', [8], true] },
      { call: 'close', args: ['u'] },
    ])
})

test('a host refuses a call that it does not have, and goes on', async () => {
  const [ours, its] = duplexPair()
  const heard: unknown[] = []
  void new HostServer(new ScriptedHost()).serve(its)
  readLines(ours, (message) => heard.push(message))
  for (const [id, call] of ['addedLater', 'constructor', 'list'].entries()) sendLine(ours, { id, call, args: [] })
  const error = { code: 'UNSUPPORTED_PROTOCOL' }
  await expect
    .poll(() => heard)
    .toMatchObject([
      { id: 0, error },
      { id: 1, error },
      { id: 2, result: [] },
    ])
})

test("a core that has stalled costs the host little memory, and then gets a terminal's last events", async () => {
  const [ours, its] = duplexPair()
  const inner = new ScriptedHost()
  void new HostServer(inner).serve(its)
  sendLine(ours, { call: 'open', args: ['t', SIZE] })
  sendLine(ours, { call: 'follow', args: ['t', 0] })
  await expect.poll(() => inner.list()).toHaveLength(1)
  inner.print('t', `\x1b]0;${'x'.repeat(200)}\x07`.repeat(20_000) + '\x1b]0;last\x07')
  await inner.capture('t')
  expect(its.writableLength).toBeLessThan(1.1 * 2 ** 20)
  const titles: unknown[] = []
  readLines(ours, (message: any) => message.event.title && titles.push(message.event.title))
  await expect.poll(() => titles.at(-1)).toBe('last')
})

test('with no core, the host keeps only the latest lines of a piped program', () => {
  const [journal, line] = [new Journal(), 'x'.repeat(2 ** 20)]
  for (let count = 0; count < 100; count++) journal.add({ type: 'line', line })
  expect(journal.after(0).map(({ number }) => number)).toEqual(Array.from({ length: 32 }, (_, index) => 69 + index))
  journal.forgetUpTo(100)
  for (let count = 0; count < 32; count++) journal.add({ type: 'line', line })
  expect(journal.after(0)).toHaveLength(32)
})
