import { fstatSync, openSync } from 'node:fs'
import { isatty, WriteStream } from 'node:tty'

const DESCRIPTORS = { stdout: 1, stderr: 2 }

function isRedirected(fd: number): boolean {
  try {
    const stats = fstatSync(fd)
    return stats.isFile() || stats.isFIFO() || stats.isSocket()
  } catch {
    return false
  }
}

/**
 * Electron on Windows opens its parent's console for writing only, so Node takes it for a file: text outside ASCII is
 * garbled, and line breaks can be. Opened for reading too, `device` is a terminal. Call this before anything is printed.
 */
export function reopenConsole(device: string): void {
  for (const [name, fd] of Object.entries(DESCRIPTORS)) {
    if (isatty(fd) || isRedirected(fd)) continue
    try {
      Object.defineProperty(process, name, { value: new WriteStream(openSync(device, 'r+')) })
    } catch {
      // Electron attaches to no console when it is given somewhere else to write.
    }
  }
}
