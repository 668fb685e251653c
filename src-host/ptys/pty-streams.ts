import type { IPty } from 'node-pty'
import { readSync, writeSync } from 'node:fs'
import type { Socket } from 'node:net'
import { StringDecoder } from 'node:string_decoder'
import { systemCodeOf } from '../../src-shared/errors.ts'

/** More than a kernel holds, so that only a background job's endless output is cut. */
const MAX_LEFT_BYTES = 1024 * 1024
const LONGEST_WAIT_MS = 64
/** A program with this many writes waiting is not reading the answers to its queries. */
const MAX_WAITING = 10_000

/** What node-pty has on Unix and does not declare. Its version is pinned, and no key reaches a pane if these move. */
interface UnixPty {
  fd: number
  ptsName: string
  _socket: Socket
}

/** The program's side of a PTY, on Unix. */
export function deviceOf(pty: IPty): string {
  return (pty as unknown as UnixPty).ptsName
}

/** Gives `take` all the output. node-pty closes a PTY 200 ms after an exit, read or not, so the rest is read then. */
export function readToTheEnd(pty: IPty, take: (data: string) => void): void {
  if (process.platform === 'win32') return void pty.onData(take)
  const { fd, _socket: socket } = pty as unknown as UnixPty
  // A character may be split between the socket's last read and ours.
  const decoder = new StringDecoder()
  socket.setEncoding('latin1')
  pty.onData((bytes) => take(decoder.write(Buffer.from(bytes, 'latin1'))))
  const destroy = socket.destroy.bind(socket)
  socket.destroy = (error) => {
    if (socket.destroyed) return socket
    while (socket.readableLength > 0) socket.read()
    const rest = decoder.end(readLeft(fd))
    if (rest !== '') take(rest)
    return destroy(error)
  }
}

function readLeft(fd: number): Buffer {
  const bytes = Buffer.allocUnsafe(MAX_LEFT_BYTES)
  let length = 0
  try {
    for (let read = 1; read > 0; length += read) read = readSync(fd, bytes, length, bytes.length - length, null)
  } catch {
    // An empty PTY answers with an error.
  }
  return bytes.subarray(0, length)
}

/**
 * Writes to a PTY in order, waiting while it is full. On Unix node-pty's own writer spins a core until the program
 * reads, and goes on after an exit, when the descriptor's number may be another pane's.
 */
export class PtyInput {
  readonly #pty: IPty
  #waiting: Buffer[] = []

  constructor(pty: IPty) {
    this.#pty = pty
  }

  get isClogged(): boolean {
    return this.#waiting.length >= MAX_WAITING
  }

  write(data: string | Buffer): void {
    if (process.platform === 'win32') this.#pty.write(data)
    else if (this.#waiting.push(Buffer.from(data)) === 1) this.#flush(0)
  }

  #flush(waitMs: number): void {
    const { fd, _socket: socket } = this.#pty as unknown as UnixPty
    try {
      for (let [next] = this.#waiting; next && !socket.destroyed; [next] = this.#waiting) {
        const written = writeSync(fd, next)
        if (written === next.length) {
          this.#waiting.shift()
        } else {
          // The loop gets a turn, so that a long paste holds up nothing, the program's own output included.
          this.#waiting[0] = next.subarray(written)
          return void setImmediate(() => this.#flush(0))
        }
      }
    } catch (error) {
      // Any other error means that the program's side has closed.
      const later = Math.min(waitMs * 2 || 1, LONGEST_WAIT_MS)
      if (systemCodeOf(error) === 'EAGAIN') return void setTimeout(() => this.#flush(later), waitMs).unref()
    }
    this.#waiting = []
  }
}
