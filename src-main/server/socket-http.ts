import { createServer, type IncomingMessage, type ServerResponse } from 'node:http'
import type { Socket } from 'node:net'
import { MAX_MESSAGE_BYTES } from '../../src-shared/limits.ts'
import type { CoreMessage } from '../../src-shared/protocol.ts'
import type { Services } from '../operations/operation.ts'
import { isToken } from '../system/private-socket.ts'
import { Connection } from './connection.ts'

/* For a client that can reach the socket only by HTTP, as Claude Code's mods. It posts one message, and gets one back. */

const POST = Buffer.from('POST ')

export const isHttp = (firstChunk: Buffer): boolean => firstChunk.subarray(0, POST.length).equals(POST)

export function serveHttp(socket: Socket, services: Services, token: string): void {
  createServer((request, response) => answer(request, response, services, token)).emit('connection', socket)
}

function answer(request: IncomingMessage, response: ServerResponse, services: Services, token: string): void {
  const send = (message: CoreMessage, status = 200): void => {
    if (response.headersSent) return
    response.writeHead(status, { 'content-type': 'application/json', connection: 'close' }).end(JSON.stringify(message))
  }
  if (!isToken(request.headers.authorization, `Bearer ${token}`)) {
    const message = 'The bearer token must be the one in run/address.json of the data folder.'
    return send({ type: 'refused', error: { code: 'UNAUTHORIZED', message } }, 401)
  }
  const connection = new Connection(services, send)
  const chunks: Buffer[] = []
  let size = 0
  request.on('data', (chunk: Buffer) => {
    size += chunk.length
    if (size <= MAX_MESSAGE_BYTES) chunks.push(chunk)
  })
  request.on('end', () =>
    connection.receiveText(size > MAX_MESSAGE_BYTES ? undefined : Buffer.concat(chunks).toString()),
  )
  response.on('close', () => connection.close())
}
