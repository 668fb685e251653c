import { readFileSync } from 'node:fs'
import { homePaths } from '../home.ts'
import { parseJson } from '../line-reader.ts'

/** How to reach the core of a data folder. It stays after the core stops, so the next one keeps the page's address. */
export interface Address {
  socket: string
  port: number
  token: string
}

export function readAddress(home: string): Address | undefined {
  let text: string
  try {
    text = readFileSync(homePaths(home).address, 'utf8')
  } catch {
    return undefined
  }
  const { socket, port, token } = (parseJson(text) ?? {}) as Partial<Address>
  const isWhole = typeof socket === 'string' && typeof port === 'number' && typeof token === 'string' && token !== ''
  return isWhole ? { socket, port, token } : undefined
}
