import type { IMarker, Terminal } from '@xterm/xterm'

/** xterm holds the bottom row still through a resize, which can push the line being read out of view. */
export class ScrollAnchor {
  readonly #terminal: Terminal
  #marker: IMarker | undefined
  #frame = 0

  constructor(terminal: Terminal) {
    this.#terminal = terminal
  }

  resize(cols: number, rows: number): void {
    const terminal = this.#terminal
    if (cols === terminal.cols && rows === terminal.rows) return
    const { viewportY, baseY, cursorY } = terminal.buffer.active
    if (viewportY < baseY) this.#marker ??= terminal.registerMarker(viewportY - baseY - cursorY)
    terminal.resize(cols, rows)
    // The scrollbar takes its new size in the next frame, and scrolling goes through it.
    cancelAnimationFrame(this.#frame)
    if (this.#marker) this.#frame = requestAnimationFrame(() => this.#return())
  }

  #return(): void {
    if (this.#marker && !this.#marker.isDisposed) {
      // A resize leaves the scrollbar and the buffer at different lines, until the scrollbar next moves.
      for (const nudge of [1, -1]) this.#terminal.scrollLines(nudge)
      this.#terminal.scrollToLine(this.#marker.line)
    }
    this.#marker?.dispose()
    this.#marker = undefined
  }
}
