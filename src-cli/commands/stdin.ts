import { CallsignError } from '../../src-shared/errors.ts'
import { MAX_MESSAGE_BYTES, TOO_LARGE_MESSAGE } from '../../src-shared/limits.ts'

/** What has been piped in. Undefined when that is nothing, or stdin is a terminal. */
export async function pipedText(): Promise<string | undefined> {
  if (process.stdin.isTTY) return undefined
  let text = ''
  for await (const piece of process.stdin.setEncoding('utf8') as AsyncIterable<string>) {
    text += piece
    if (text.length > MAX_MESSAGE_BYTES) throw new CallsignError('TOO_LARGE', TOO_LARGE_MESSAGE)
  }
  return text === '' ? undefined : text
}

/** A "-", or no text, means what has been piped in, without a file's byte order mark and last line break. */
export async function textOrPiped(given: string | undefined): Promise<string | undefined> {
  if (given !== undefined && given !== '-') return given
  return (await pipedText())?.replace(/^\uFEFF|\r?\n$/g, '') ?? given
}
