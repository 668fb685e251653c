import { createReadStream } from 'node:fs'
import { LineReader, parseJson } from '../line-reader.ts'

/** Longer than any prompt; such a line holds an image or a tool's output. */
const MAX_LINE_BYTES = 16 * 1024 * 1024

/** The records of a log, read as far as the caller goes. A torn or oversized line is passed over. */
export async function* jsonLines(path: string): AsyncGenerator {
  const reader = new LineReader(MAX_LINE_BYTES)
  for await (const chunk of createReadStream(path)) {
    for (const line of reader.read(chunk as Buffer)) {
      const record = line === undefined ? undefined : parseJson(line)
      if (record !== undefined) yield record
    }
  }
}
