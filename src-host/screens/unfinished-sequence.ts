import { MAX_STRING_LENGTH } from '../../src-shared/runaway-sequences.ts'

/* oxlint-disable no-control-regex */
const UNFINISHED = /^\x1b(?:\[[0-?]*[ -/]*|\][^\x07\x18\x1a\x1b]*\x1b?|[PX^_][^\x18\x1a\x1b]*\x1b?|[ -/]*)$/

/**
 * The escape sequence that output has begun and not finished, given the one before this chunk. A snapshot ends
 * with it, so that the rest, which the view gets as ordinary output, is not drawn as text. One that never ends is
 * not kept without bound, and a view that attaches then does see its tail.
 */
export function unfinishedSequence(previous: string, chunk: string): string {
  const text = previous + chunk
  const last = text.lastIndexOf('\x1b')
  if (last === -1) return ''
  // A final ESC may be half of a string's terminator.
  const starts = last === text.length - 1 && last > 0 ? [text.lastIndexOf('\x1b', last - 1), last] : [last]
  const tail = starts.filter((start) => start !== -1).map((start) => text.slice(start))
  return tail.find((sequence) => sequence.length <= MAX_STRING_LENGTH && UNFINISHED.test(sequence)) ?? ''
}
