import { createReadStream } from 'node:fs'
import { pipeline } from 'node:stream'
import { createZstdDecompress } from 'node:zlib'
import { z } from 'zod'
import { LineReader, parseJson } from '../line-reader.ts'

/** Longer than any prompt; such a line holds an image or a tool's output. */
const MAX_LINE_BYTES = 16 * 1024 * 1024

/** A record's timestamp, read as milliseconds. */
export const recordTime = z.string().transform(Date.parse).pipe(z.number())

/** An agent may compress a log once it is old, and nothing is added to it after that. */
export function logBytes(path: string, start: number = 0): AsyncIterable<Buffer> {
  const file = createReadStream(path, { start })
  // A failure of either stream reaches the reader through the last.
  return path.endsWith('.zst') ? pipeline(file, createZstdDecompress(), () => undefined) : file
}

/** The records of a log, read as far as the caller goes. A torn or oversized line is passed over. */
export async function* jsonLines(path: string): AsyncGenerator {
  const reader = new LineReader(MAX_LINE_BYTES)
  for await (const chunk of logBytes(path)) {
    for (const line of reader.read(chunk)) {
      const record = line === undefined ? undefined : parseJson(line)
      if (record !== undefined) yield record
    }
  }
}
