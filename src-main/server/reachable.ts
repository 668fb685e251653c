import { mkdirSync } from 'node:fs'
import { dirname } from 'node:path'
import { readAddress, type Address } from '../../src-client/address.ts'
import { toFailure } from '../../src-shared/errors.ts'
import type { Services } from '../operations/operation.ts'
import type { HomeLock } from '../store/lock.ts'
import { isFolder, writePrivateFile } from '../system/files.ts'
import { mendOnChange } from '../system/folder-watch.ts'
import { homePaths } from '../system/home.ts'
import { logError } from '../system/log.ts'
import { listenOnSocket } from './socket-server.ts'

/**
 * Listens on the socket and publishes its address. Both are put back when they are deleted, with the lock and what
 * `writeRunFiles` writes, or nobody could reach the running agents, nor stop them. Returns what ends this.
 */
export async function stayReachable(
  services: Services,
  lock: HomeLock,
  access: Pick<Address, 'port' | 'token' | 'pageToken'>,
  writeRunFiles: () => void,
): Promise<() => Promise<void>> {
  const { home } = services
  const paths = homePaths(home)
  const publish = (where: Pick<Address, 'socket' | 'pid'>): void =>
    writePrivateFile(paths.address, JSON.stringify({ ...where, ...access }))
  let socket = await listenOnSocket(services, access.token)
  try {
    publish({ socket: socket.path, pid: process.pid })
  } catch (error) {
    socket.close()
    throw error
  }

  const mend = async (): Promise<void> => {
    // A data folder that went with its parent, or its disk, is not made again.
    if (!isFolder(dirname(home))) return
    mkdirSync(paths.run, { recursive: true, mode: 0o700 })
    lock.hold()
    writeRunFiles()
    if (socket.wasDeleted()) {
      socket.close()
      socket = await listenOnSocket(services, access.token)
      mending.soon()
    }
    const published = readAddress(home)
    if (published?.token !== access.token || published.socket !== socket.path)
      publish({ socket: socket.path, pid: process.pid })
  }
  const onFailure = (error: unknown): void => {
    logError('putting back the lock and the socket', error)
    if (toFailure(error).code === 'ALREADY_RUNNING') void mending.stop()
  }
  const mending = mendOnChange(
    () => [home, paths.lock, paths.address, socket.file ?? paths.run],
    () => mend().catch(onFailure),
  )

  return async () => {
    // A mend that is under way would put back what is withdrawn here.
    await mending.stop()
    try {
      // A pipe's name, or one under /tmp, is free for another user to take once the core has gone.
      const kept = dirname(socket.path) === paths.run ? socket.path : ''
      if (readAddress(home)?.token === access.token) publish({ socket: kept })
    } catch (error) {
      logError('withdrawing the address', error)
    }
    socket.close()
  }
}
