import { isDeepStrictEqual } from 'node:util'
import type { TranscriptMessage } from '../../../src-shared/history.ts'
import { parseJson } from '../../../src-shared/json.ts'
import type { ItemList } from '../../conversations/chat/item-list.ts'
import {
  countMessage,
  UNKNOWN_FORMAT,
  type MessageBatch,
  type ReadProgress,
} from '../../conversations/history/agent-history.ts'
import type { LogPiece, LogPosition } from './json-lines.ts'

/** Places among a log's wanted records. The end is left out. */
export type Span = [start: number, end: number]

/** Is shown every wanted record in order, and then says which of them the agent has gone back on. */
export interface Survey {
  add(record: unknown, place: number): void
  discarded(end: number): Span[]
}

/** How one agent writes a conversation as lines of JSON. `Own` is what else it must remember between them. */
export interface LogFormat<Own> {
  pieces: (from?: LogPosition) => AsyncIterable<LogPiece>
  /** Only lines that match are parsed. */
  wanted: RegExp
  /** Whether a log in which nothing has been said can hold this record. */
  fitsEmptyLog(record: unknown): boolean
  /** Returns what was said in the record, if anything. */
  step(progress: ReadProgress & Partial<Own>, record: unknown): TranscriptMessage | undefined
  /** Whether the record may undo earlier ones. Each yes costs a survey of the whole log. */
  mayRewind(progress: ReadProgress & Partial<Own>, record: unknown): boolean
  survey: () => Survey
}

interface Surveyed {
  end: number
  discarded: Span[]
}

type LogProgress = ReadProgress & { position?: LogPosition; records?: number; surveyed?: Surveyed }

async function surveyLog<Own>(format: LogFormat<Own>): Promise<Surveyed> {
  const survey = format.survey()
  let end = 0
  for await (const { lines } of format.pieces()) {
    for (const line of lines) if (format.wanted.test(line)) survey.add(parseJson(line), end++)
  }
  return { end, discarded: survey.discarded(end) }
}

/** A log only grows, and what is undone stays in it. So a rewind has it read again, without what was discarded. */
export async function* readLog<Own>(
  format: LogFormat<Own>,
  before: LogProgress | undefined,
  surveyed?: Surveyed,
): AsyncGenerator<MessageBatch> {
  if (before?.isNested) return
  let progress = { ...before } as LogProgress & Partial<Own>
  for await (const piece of format.pieces(before?.position)) {
    if (piece.isStart) progress = { count: 0, bytes: 0, surveyed } as typeof progress
    const messages: TranscriptMessage[] = []
    for (const line of piece.lines) {
      const isEmpty = progress.count === 0 && progress.rewoundAt === undefined && progress.problem === undefined
      if (isEmpty && /\S/.test(line) && !format.fitsEmptyLog(parseJson(line))) progress.problem = UNKNOWN_FORMAT
      if (!format.wanted.test(line)) continue

      const [record, place] = [parseJson(line), progress.records ?? 0]
      const { end = 0, discarded = [] } = progress.surveyed ?? {}
      progress.records = place + 1
      if (format.mayRewind(progress, record) && place >= end) {
        progress.surveyed = await surveyLog(format)
        const isAsRead = isDeepStrictEqual(progress.surveyed.discarded, discarded)
        if (!isAsRead) return yield* readLog(format, undefined, progress.surveyed)
      }

      const { failure } = progress
      const message = format.step(progress, record)
      if (progress.isNested) break
      if (discarded.some(([start, stop]) => place >= start && place < stop)) {
        Object.assign(progress, { failure, rewoundAt: message?.at ?? progress.rewoundAt ?? 0 })
      } else if (message && /\S/.test(message.text)) {
        messages.push(countMessage(progress, message))
      }
    }
    const position = await piece.position()
    yield { progress: Object.assign({ ...progress, bytes: position?.offset ?? 0 }, { position }), messages }
    if (progress.isNested) return
  }
}

const END_BYTES = 64 * 1024

/** Where to read a part of a log from. The line that this cuts is no JSON, and is passed over. */
export function startOf({ size }: { size: number }, part: 'whole' | 'end'): LogPosition | undefined {
  return part === 'end' && size > END_BYTES ? { offset: size - END_BYTES } : undefined
}

/** Gives `take` each record that matches `wanted`, and then removes the items of those that the agent has gone back on. */
export async function readLogItems(
  { pieces, survey: begin }: Pick<LogFormat<unknown>, 'pieces' | 'survey'>,
  wanted: RegExp,
  from: LogPosition | undefined,
  items: ItemList,
  take: (record: unknown) => void,
): Promise<void> {
  const survey = begin()
  /** For each record, how many items came before it. */
  const counts: number[] = []
  for await (const { lines } of pieces(from)) {
    for (const line of lines) {
      if (!wanted.test(line)) continue
      const record = parseJson(line)
      survey.add(record, counts.length)
      counts.push(items.all.length)
      take(record)
    }
  }
  const discarded = survey.discarded(counts.length).map((span) => span.map((place) => counts[place] ?? Infinity))
  const isKept = (place: number): boolean => !discarded.some(([start = 0, end = 0]) => place >= start && place < end)
  if (discarded.length > 0) items.replaceAll(items.all.filter((_item, place) => isKept(place)))
}
