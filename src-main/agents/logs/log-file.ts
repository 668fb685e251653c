import { closeSync, fstatSync, openSync, readSync } from 'node:fs'
import { open } from 'node:fs/promises'
import { isMainThread } from 'node:worker_threads'

export interface LogFile {
  size(): Promise<number> | number
  /** Fills as much of `buffer` as there is, and returns that part. */
  read(buffer: Buffer, position: number): Promise<Buffer> | Buffer
  close(): Promise<void> | void
}

/** The main thread must never wait for a disk. History's may, and a trip to Node's pool costs it more than most reads. */
export async function openLog(path: string): Promise<LogFile> {
  if (isMainThread) {
    const file = await open(path)
    return {
      size: async () => (await file.stat()).size,
      read: async (buffer, position) => buffer.subarray(0, (await file.read(buffer, { position })).bytesRead),
      close: () => file.close(),
    }
  }
  const descriptor = openSync(path, 'r')
  return {
    size: () => fstatSync(descriptor).size,
    read: (buffer, position) => buffer.subarray(0, readSync(descriptor, buffer, { position })),
    close: () => closeSync(descriptor),
  }
}
