/** A sequence of a few characters can cost a whole screen's work, so no more than this is parsed at a time. */
const PIECE_LENGTH = 1024
/** Ordinary output gets through many pieces in this. */
const TURN_MS = 2

/** It yields wherever another screen may have a turn. */
export type Work = Iterator<void, void>

/** Output in pieces that split no character. */
export function* piecesOf(data: string): Generator<string> {
  for (let start = 0, end = 0; start < data.length; start = end) {
    end = start + PIECE_LENGTH
    if ((data.codePointAt(end - 1) ?? 0) > 0xffff) end++
    yield data.slice(start, end)
  }
}

/** Does each screen's work in order, and the screens' in turns, so that one pane's output holds up no other pane. */
export class ScreenTurns {
  readonly #waiting = new Map<number, Work[]>()

  add(screen: number, work: Work): void {
    const waiting = this.#waiting.get(screen)
    if (waiting) waiting.push(work)
    else this.#takeTurn(screen, [work])
  }

  #takeTurn(screen: number, queue: Work[]): void {
    const endsAt = performance.now() + TURN_MS
    for (let [work] = queue; work; [work] = queue) {
      if (work.next().done) queue.shift()
      else if (performance.now() > endsAt) {
        this.#waiting.set(screen, queue)
        return void setImmediate(() => this.#takeTurn(screen, queue))
      }
    }
    this.#waiting.delete(screen)
  }
}
