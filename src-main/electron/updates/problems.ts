import { messageOf, systemCodeOf } from '../../../src-shared/errors.ts'

/** The library's messages go on with headers and stacks. */
const MAX_LENGTH = 300

/** Why a step of an update failed, as a sentence for a person. */
export function causeOf(error: unknown): string {
  if (systemCodeOf(error) === 'ERR_CHECKSUM_MISMATCH') return 'The file was damaged, so nothing has been replaced.'
  const message = messageOf(error)
  const networkCode = /net::(ERR_\w+)/.exec(message)?.[1]
  if (networkCode) return `The connection failed (${networkCode}).`
  return (message.split('\n')[0] ?? '').slice(0, MAX_LENGTH)
}
