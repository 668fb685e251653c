import { once } from 'node:events'
import { chmodSync, mkdtempSync, rmSync } from 'node:fs'
import { createServer, type Socket } from 'node:net'
import { dirname, join } from 'node:path'
import { MAX_MESSAGE_BYTES } from '../../src-shared/limits.ts'
import { LineReader } from '../../src-shared/node/line-reader.ts'
import type { CoreMessage } from '../../src-shared/protocol.ts'
import type { Services } from '../operations/operation.ts'
import { homePaths } from '../system/home.ts'
import { newSecret } from '../system/ids.ts'
import { socketPlace } from '../system/platform/places.ts'
import { Connection } from './connection.ts'
import { isToken, MAX_UNSENT_BYTES } from './guards.ts'

export interface SocketServer {
  path: string
  /** The same, unless it is a Windows pipe, which nobody can delete. */
  file?: string
  /** Takes no more clients. Those it has stay until the process ends, which is how they learn that it has. */
  close(): void
}

/** JSON lines on a socket that only the user can open. The first line is the token, which is what guards a Windows pipe. */
export async function listenOnSocket(services: Services, token: string): Promise<SocketServer> {
  const server = createServer((socket) => serve(socket, services, token))
  const place = socketPlace(process.platform, homePaths(services.home).run, newSecret())
  const path = place.kind === 'elsewhere' ? join(mkdtempSync(place.prefix), place.name) : place.path
  // This core holds the lock, so a socket found here is a dead one's.
  if (place.kind === 'file') rmSync(path, { force: true })
  await once(server.listen(path), 'listening')
  if (place.kind !== 'pipe') chmodSync(path, 0o600)
  return {
    path,
    file: place.kind === 'pipe' ? undefined : path,
    close() {
      server.close()
      if (place.kind === 'elsewhere') rmSync(dirname(path), { recursive: true, force: true })
    },
  }
}

function serve(socket: Socket, services: Services, token: string): void {
  const send = (message: CoreMessage): void => {
    if (socket.writableLength > MAX_UNSENT_BYTES) socket.destroy()
    else socket.write(`${JSON.stringify(message)}\n`)
  }
  const reader = new LineReader(MAX_MESSAGE_BYTES)
  let connection: Connection | undefined
  socket.on('data', (chunk: Buffer) => {
    for (const line of reader.read(chunk)) {
      if (socket.writableEnded) return
      if (connection) {
        connection.receiveText(line)
      } else if (isToken(line, token)) {
        connection = new Connection(services, send)
      } else {
        const message = 'The first line must be the token in run/address.json of the data folder.'
        send({ type: 'refused', error: { code: 'UNAUTHORIZED', message } })
        socket.end()
      }
    }
  })
  // A close follows every error.
  socket.on('error', () => undefined)
  socket.on('close', () => connection?.close())
}
