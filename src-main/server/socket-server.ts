import { once } from 'node:events'
import { chmodSync, mkdtempSync, rmSync } from 'node:fs'
import { createServer, type Socket } from 'node:net'
import { dirname, join } from 'node:path'
import { MAX_MESSAGE_BYTES } from '../../src-shared/limits.ts'
import type { CoreMessage } from '../../src-shared/protocol.ts'
import { homePaths } from '../home.ts'
import { newSecret } from '../ids.ts'
import { LineReader } from '../line-reader.ts'
import type { Services } from '../operations/operation.ts'
import { Connection } from './connection.ts'
import { isToken, MAX_UNSENT_BYTES } from './guards.ts'

/** macOS allows 104 bytes. */
const MAX_SOCKET_PATH_BYTES = 100

export interface SocketServer {
  path: string
  /** Takes no more clients. Those it has stay until the process ends, which is how they learn that it has. */
  close(): void
}

/** JSON lines on a socket that only the user can open. The first line is the token, which is what guards a Windows pipe. */
export async function listenOnSocket(services: Services, token: string): Promise<SocketServer> {
  const server = createServer((socket) => serve(socket, services, token))
  if (process.platform === 'win32') {
    const pipe = `\\\\.\\pipe\\callsign-${newSecret()}`
    await once(server.listen(pipe), 'listening')
    return { path: pipe, close: () => void server.close() }
  }

  const inHome = join(homePaths(services.home).run, 'core.sock')
  const fits = Buffer.byteLength(inHome) <= MAX_SOCKET_PATH_BYTES
  const path = fits ? inHome : join(mkdtempSync('/tmp/callsign-'), 'core.sock')
  // This core holds the lock, so a socket found here is a dead one's.
  rmSync(path, { force: true })
  await once(server.listen(path), 'listening')
  chmodSync(path, 0o600)
  return {
    path,
    close() {
      server.close()
      if (!fits) rmSync(dirname(path), { recursive: true, force: true })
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
