import { once } from 'node:events'
import { rmSync } from 'node:fs'
import { createServer } from 'node:net'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { lookAtHost } from '../../src-main/hosting/address.ts'
import { Sandbox } from '../support/sandbox.ts'

test('a host that ends just as it is knocked on has gone, and is not stuck', async () => {
  const box = new Sandbox()
  onTestFinished(() => rmSync(box.root, { recursive: true }))
  const socket = join(box.folder('data/run'), 'h.sock')
  const server = createServer().listen(socket)
  await once(server, 'listening')
  box.write('data/run/host.json', { home: box.data, socket, pid: 2 ** 23, token: 't', proof: 'p' })
  const looked = lookAtHost(box.data)
  server.close()
  expect(await looked).toBeUndefined()
})
