import { timingSafeEqual } from 'node:crypto'
import { once } from 'node:events'
import { chmodSync, existsSync, mkdtempSync, rmSync } from 'node:fs'
import { createServer, type Socket } from 'node:net'
import { dirname, join } from 'node:path'
import { newSecret } from './ids.ts'
import { socketPlace } from './platform/places.ts'

export interface PrivateSocket {
  path: string
  /** The same, unless it is a Windows pipe, which nobody can delete. */
  file?: string
  wasDeleted(): boolean
  /** Takes no more clients. Those it has stay until the process ends, which is how they learn that it has. */
  close(): void
}

/** A socket that only the user can open. A Windows pipe is open to all, so each client must also give a token. */
export async function listenPrivately(
  runFolder: string,
  name: string,
  serve: (socket: Socket) => void,
): Promise<PrivateSocket> {
  // A close follows every error.
  const server = createServer((socket) => serve(socket.on('error', () => undefined)))
  const place = socketPlace(process.platform, runFolder, name, newSecret())
  const path = place.kind === 'elsewhere' ? join(mkdtempSync(place.prefix), name) : place.path
  // The name is the caller's alone, so a socket found here is a dead process's.
  if (place.kind === 'file') rmSync(path, { force: true })
  await once(server.listen(path), 'listening')
  const file = place.kind === 'pipe' ? undefined : path
  if (file !== undefined) chmodSync(file, 0o600)
  return {
    path,
    file,
    wasDeleted: () => file !== undefined && !existsSync(file),
    close() {
      server.close()
      if (place.kind === 'elsewhere') rmSync(dirname(path), { recursive: true, force: true })
    },
  }
}

export function isToken(offered: string | null | undefined, token: string): boolean {
  const [a, b] = [Buffer.from(offered ?? ''), Buffer.from(token)]
  return a.length === b.length && timingSafeEqual(a, b)
}
