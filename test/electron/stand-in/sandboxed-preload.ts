/**
 * Runs in the page, ahead of its scripts. The preload can require `electron` alone, and sees none of Node.
 * Unlike in Electron it shares the page's world, so context isolation itself is not checked.
 */
export function installPreload(run: (require: (name: string) => unknown) => void) {
  const page = window as any
  const { standInSend, standInInvoke, standInOpen } = page
  const listeners = new Map<string, ((...args: unknown[]) => void)[]>()
  page.standInReceive = (channel: string, args: unknown[]) =>
    listeners.get(channel)?.forEach((listener) => listener({}, ...args))
  page.open = (url: string) => void standInOpen(new URL(url, location.href).href)

  // Across the bridge a function or a promise becomes a proxy, and everything else a copy.
  const cross = (value: any): unknown => {
    if (typeof value === 'function') return (...args: unknown[]) => cross(value(...args.map(cross)))
    return value instanceof Promise ? value.then(cross) : structuredClone(value)
  }
  const electron = {
    contextBridge: {
      exposeInMainWorld(name: string, api: object) {
        page[name] = Object.freeze(Object.fromEntries(Object.entries(api).map(([key, value]) => [key, cross(value)])))
      },
    },
    webUtils: {
      // Chromium keeps a file's path from the page, so a test that drops one from disk lists it by name.
      getPathForFile(file: unknown): string {
        if (!(file instanceof File)) throw new TypeError('getPathForFile expected to receive a File object')
        return page.standInFilesOnDisk?.[file.name] ?? ''
      },
    },
    ipcRenderer: {
      send: (channel: string, ...args: unknown[]) => void standInSend(channel, structuredClone(args)),
      invoke: (channel: string, ...args: unknown[]) => standInInvoke(channel, structuredClone(args)),
      on: (channel: string, listener: () => void) =>
        void listeners.set(channel, [...(listeners.get(channel) ?? []), listener]),
      removeAllListeners: (channel: string) => void listeners.delete(channel),
    },
  }
  run((name) => {
    if (name !== 'electron') throw new Error(`module not found: ${name}`)
    return electron
  })
}
