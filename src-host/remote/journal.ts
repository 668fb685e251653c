import type { MissedEvent, TerminalEvent } from '../host.ts'

export interface Entry extends MissedEvent {
  number: number
}

/** How many of each type are kept. A spinner's titles then cannot push out the report that a turn has ended. */
const KEPT: Record<TerminalEvent['type'], number> = {
  started: 1,
  drawn: 1,
  resized: 1,
  exited: 1,
  title: 32,
  status: 512,
  line: 100_000,
}
/** Past this the oldest lines go. An agent is never held up, and what it has finished is in its own store. */
const KEPT_LINES_LENGTH = 32 * 1024 * 1024

const lengthOf = (entry: Entry | undefined): number => (entry?.event.type === 'line' ? entry.event.line.length : 0)
const firstAfter = (entries: Entry[], number: number): number =>
  entries.findLastIndex((entry) => entry.number <= number) + 1

/** The events of one terminal that its note does not yet account for. */
export class Journal {
  readonly #byType = new Map<TerminalEvent['type'], Entry[]>()
  #linesLength = 0
  #last = 0

  get last(): number {
    return this.#last
  }

  add(event: TerminalEvent): void {
    const entries = this.#byType.get(event.type) ?? []
    const entry = { number: ++this.#last, at: Date.now(), event }
    this.#byType.set(event.type, entries)
    entries.push(entry)
    this.#linesLength += lengthOf(entry)
    const isTooLong = (): boolean => event.type === 'line' && this.#linesLength > KEPT_LINES_LENGTH
    while (entries.length > KEPT[event.type] || (entries.length > 1 && isTooLong()))
      this.#linesLength -= lengthOf(entries.shift())
  }

  after(number: number): Entry[] {
    const later = [...this.#byType.values()].flatMap((entries) => entries.slice(firstAfter(entries, number)))
    return later.sort((one, other) => one.number - other.number)
  }

  forgetUpTo(number: number): void {
    for (const entries of this.#byType.values())
      for (const entry of entries.splice(0, firstAfter(entries, number))) this.#linesLength -= lengthOf(entry)
  }
}
