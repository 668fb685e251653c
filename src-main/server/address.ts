import { readFileSync } from 'node:fs'
import { homePaths } from '../home.ts'
import { parseJson } from '../line-reader.ts'

/** How to reach the core of a data folder. It stays after the core stops, so the next one keeps the page's address. */
export interface Address {
  /** Empty once it has been withdrawn. */
  socket: string
  /** The core's process, until it has stopped cleanly. */
  pid?: number
  port: number
  /** The socket's. Each core has a new one, since anyone may listen on a dead core's pipe. */
  token: string
  pageToken: string
}

export function readAddress(home: string): Address | undefined {
  let text: string
  try {
    text = readFileSync(homePaths(home).address, 'utf8')
  } catch {
    return undefined
  }
  // Version 0.1 had one token for both.
  const { socket, pid, port, token, pageToken = token } = (parseJson(text) ?? {}) as Partial<Address>
  const isWhole = typeof socket === 'string' && typeof port === 'number' && typeof token === 'string' && token !== ''
  return isWhole && typeof pageToken === 'string' && pageToken !== ''
    ? { socket, pid, port, token, pageToken }
    : undefined
}
