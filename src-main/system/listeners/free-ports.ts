import { createServer } from 'node:net'
import { SYSTEM_SOCKETS } from './listeners.ts'

/** On loopback only, since any other address makes a firewall ask the user. It finds a port that the system reserves. */
function canListenOn(port: number): Promise<boolean> {
  return new Promise((resolve) => {
    const server = createServer((socket) => socket.destroy())
    server.once('error', () => resolve(false)).listen(port, '127.0.0.1', () => server.close(() => resolve(true)))
  })
}

/** The first of `starts` from which `size` ports in a row have no listener, on any address. */
export async function firstFreeRange(starts: number[], size: number): Promise<number | undefined> {
  const taken = (await SYSTEM_SOCKETS.sockets().catch(() => [])).map(({ port }) => port)
  for (const start of starts) {
    if (!taken.some((port) => port >= start && port < start + size) && (await canListenOn(start))) return start
  }
  return undefined
}
