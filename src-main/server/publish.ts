import { dirname } from 'node:path'
import { writePrivateFile } from '../files.ts'
import { homePaths } from '../home.ts'
import { logError } from '../log.ts'
import type { Address } from './address.ts'

/** Returns what withdraws it. A pipe's name, or one under /tmp, is free for another user to take once the core has gone. */
export function publishAddress(home: string, address: Address): () => void {
  const paths = homePaths(home)
  writePrivateFile(paths.address, JSON.stringify(address))
  return () => {
    if (dirname(address.socket) === paths.run) return
    try {
      writePrivateFile(paths.address, JSON.stringify({ ...address, socket: '' }))
    } catch (error) {
      logError('withdrawing the address', error)
    }
  }
}
