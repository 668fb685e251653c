import type { Said } from '../../src-shared/history.ts'
import { parseJson } from '../line-reader.ts'
import { logPieces, MAX_LINE_BYTES, type LogPosition } from './json-lines.ts'
import { noteSaid, type Progress, type Reading } from './store.ts'

/** How one agent writes a conversation as lines of JSON. `Own` is what else it must remember between them. */
export interface LogFormat<Own> {
  /** Only lines that match are parsed. */
  wanted: RegExp
  /** Returns what was said in the record, if anything. */
  step(progress: Progress & Partial<Own>, record: unknown): Said | undefined
}

export async function* readLog<Own>(
  path: string,
  format: LogFormat<Own>,
  before: (Progress & { position?: LogPosition }) | undefined,
): AsyncGenerator<Reading> {
  if (before?.isNested) return
  let progress = { ...before } as Progress & Partial<Own>
  for await (const piece of logPieces(path, MAX_LINE_BYTES, before?.position)) {
    if (piece.isStart) progress = { count: 0, bytes: 0 } as typeof progress
    const said: Said[] = []
    for (const line of piece.lines) {
      const message = format.wanted.test(line) ? format.step(progress, parseJson(line)) : undefined
      if (progress.isNested) break
      if (message && /\S/.test(message.text)) said.push(noteSaid(progress, message))
    }
    const position = await piece.position()
    yield { progress: Object.assign({ ...progress, bytes: position?.offset ?? 0 }, { position }), said }
    if (progress.isNested) return
  }
}
