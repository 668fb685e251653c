import type { ClientRequest } from 'electron'
import type { AppUpdater } from 'electron-updater'

interface Internals {
  httpExecutor: { createRequest: (...args: unknown[]) => ClientRequest }
}

/**
 * Returns what fails and closes the updater's requests. It has no way to do so itself: a cancelled download runs on,
 * and a check that hangs is the answer to every later one.
 */
export function requestAborter(updater: AppUpdater): (reason: Error) => void {
  const { httpExecutor } = updater as unknown as Internals
  const create = httpExecutor.createRequest.bind(httpExecutor)
  let made: ClientRequest[] = []
  httpExecutor.createRequest = (...args) => {
    const request = create(...args)
    made.push(request)
    return request
  }
  updater.on('checking-for-update', () => (made = []))
  return (reason) => {
    for (const request of made.splice(0)) {
      if (request.listenerCount('error') > 0) request.emit('error', reason)
      request.abort()
    }
  }
}
