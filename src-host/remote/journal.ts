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
}

/** The events of one terminal that its note does not yet account for. */
export class Journal {
  readonly #byType = new Map<TerminalEvent['type'], Entry[]>()
  #last = 0

  get last(): number {
    return this.#last
  }

  add(event: TerminalEvent): void {
    const entries = this.#byType.get(event.type) ?? []
    this.#byType.set(event.type, entries)
    if (entries.push({ number: ++this.#last, at: Date.now(), event }) > KEPT[event.type]) entries.shift()
  }

  after(number: number): Entry[] {
    const later = [...this.#byType.values()].flatMap((entries) => entries.filter((entry) => entry.number > number))
    return later.sort((one, other) => one.number - other.number)
  }

  forgetUpTo(number: number): void {
    for (const [type, entries] of this.#byType)
      this.#byType.set(
        type,
        entries.filter((entry) => entry.number > number),
      )
  }
}
