import { open } from 'node:fs/promises'
import type { ChatItem, ToolCall } from '../../../src-shared/chat.ts'
import type { OutputOf } from '../../../src-shared/contract/operations.ts'
import { firstWordMatch, termsOf } from '../../../src-shared/search-terms.ts'
import type { WholeItem } from './items.ts'

/* Items as plain text, to read and to search. */

const PIECE_BYTES = 256 * 1024
const TODO_MARKS = { pending: '[ ]', active: '[>]', done: '[x]' }

const joined = (parts: (string | undefined)[]): string => parts.filter(Boolean).join('\n')

export function toolText({ name, subject, input, diffs = [] }: ToolCall): string {
  const patches = diffs.flatMap(({ path, patch }) => [path === subject ? undefined : path, patch.trimEnd()])
  return joined([subject ? `${name}: ${subject}` : name, input, ...patches])
}

function itemText({ type, text, tool, todos = [], failure, steps = [] }: ChatItem): string {
  const marked = { prompt: text.replace(/^/gm, '> '), error: `Error: ${text}`, notice: `(${text})` }
  return joined([
    tool && toolText(tool),
    ...todos.map((todo) => `${TODO_MARKS[todo.status]} ${todo.text}`),
    ...steps.map((step) => itemText(step).replace(/^/gm, '  ')),
    (Object.hasOwn(marked, type) ? marked[type as keyof typeof marked] : text).trimEnd(),
    failure && `(${failure})`,
  ])
}

export function lastLinesOf(items: readonly ChatItem[], count: number): string[] {
  const pieces: string[][] = []
  for (let place = items.length - 1, lines = 0; place >= 0 && lines < count; place--) {
    const item = items[place]
    if (item && item.type !== 'thinking')
      lines += pieces[pieces.push(['', ...itemText(item).split('\n')]) - 1]?.length ?? 0
  }
  return pieces.reverse().flat().slice(1).slice(-count)
}

export function placesHolding(items: readonly ChatItem[], text: string): number[] {
  const wanted = text.toLowerCase()
  const holds = ({ text: own, tool, todos = [], steps = [] }: ChatItem): boolean => {
    const texts = [own, tool?.subject, tool?.input, ...(tool?.diffs ?? []).map(({ patch }) => patch)]
    return (
      [...texts, ...todos.map((todo) => todo.text)].some((one) => one?.toLowerCase().includes(wanted)) ||
      steps.some(holds)
    )
  }
  return items.flatMap((item, place) => (holds(item) ? place : []))
}

/** The last prompt or reply with the most of a history query's terms. */
export function bestMatch(items: readonly ChatItem[], query: string): number | undefined {
  const terms = termsOf(query)
  let best: { place: number; count: number } | undefined
  for (let place = items.length - 1; place >= 0 && (best?.count ?? 0) < terms.length; place--) {
    const { type, text = '' } = items[place] ?? {}
    if (type !== 'prompt' && type !== 'reply' && type !== 'plan') continue
    const count = terms.filter((term) => firstWordMatch(text, [term])).length
    if (count > (best?.count ?? 0)) best = { place, count }
  }
  return best?.place
}

/** Offsets count bytes. */
export async function pieceOf(item: WholeItem, from: number): Promise<OutputOf<'chatText'>> {
  // An agent clears such files out after some days, and its transcript still has a part.
  const file = item.outputFile === undefined ? undefined : await open(item.outputFile).catch(() => undefined)
  let [bytes, total]: [Buffer, number] = [Buffer.alloc(0), 0]
  try {
    if (file) {
      const { buffer, bytesRead } = await file.read(Buffer.alloc(PIECE_BYTES), 0, PIECE_BYTES, from)
      ;[bytes, total] = [buffer.subarray(0, bytesRead), (await file.stat()).size]
    } else {
      const whole = Buffer.from(item.tool ? itemText(item) : item.text)
      ;[bytes, total] = [whole.subarray(from, from + PIECE_BYTES), whole.length]
    }
  } finally {
    await file?.close()
  }
  if (from + bytes.length >= total) return { text: bytes.toString(), total }
  // The last character may be cut short, so it is left for the next piece.
  const end = bytes.findLastIndex((byte, at) => (byte & 0xc0) !== 0x80 || at === bytes.length - 4)
  return { text: bytes.toString('utf8', 0, end), next: from + end, total }
}
