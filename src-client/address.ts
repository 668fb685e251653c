import envPaths from 'env-paths'
import { readFileSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { parseJson } from '../src-shared/json.ts'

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

/** The data folder. */
export function resolveHome(env: NodeJS.ProcessEnv = process.env): string {
  return resolve(env['CALLSIGN_HOME'] || envPaths('callsign', { suffix: '' }).data)
}

export function addressFile(home: string): string {
  return join(home, 'run', 'address.json')
}

export function readAddress(home: string): Address | undefined {
  let text: string
  try {
    text = readFileSync(addressFile(home), 'utf8')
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
