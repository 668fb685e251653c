import type { Terminal } from '@xterm/headless'
import { internalsOf, type Internals } from './xterm-internals.ts'

const MOUSE_ENCODINGS = [1006, 1016]
const SCHEME_UPDATES = 2031
const TAB_WIDTH = 8

/** The state that addon-serialize leaves out of a snapshot. */
export class DroppedModes {
  wantsSchemeUpdates = false
  readonly #terminal: Terminal
  readonly #internals: Internals
  #mouseEncoding: number | undefined
  #cursorShape = 0

  /** Each handler returns false so that xterm's own still runs. */
  constructor(terminal: Terminal) {
    this.#terminal = terminal
    this.#internals = internalsOf(terminal)
    const { parser } = terminal
    for (const final of ['h', 'l']) {
      parser.registerCsiHandler({ prefix: '?', final }, (params) => {
        for (const mode of params.flat()) {
          if (mode === SCHEME_UPDATES) this.wantsSchemeUpdates = final === 'h'
          if (MOUSE_ENCODINGS.includes(mode)) this.#mouseEncoding = final === 'h' ? mode : undefined
        }
        return false
      })
    }
    parser.registerCsiHandler({ intermediates: ' ', final: 'q' }, ([shape]) => {
      this.#cursorShape = typeof shape === 'number' ? shape : 0
      return false
    })
    parser.registerEscHandler({ final: 'c' }, () => {
      this.wantsSchemeUpdates = false
      this.#mouseEncoding = undefined
      this.#cursorShape = 0
      return false
    })
  }

  /** To follow the serializer's output. */
  serialize(): string {
    const mouse = this.#mouseEncoding ? `\x1b[?${this.#mouseEncoding}h` : ''
    const shape = this.#cursorShape > 0 ? `\x1b[${this.#cursorShape} q` : ''
    return mouse + shape + this.#positions() + this.#lineDrawing()
  }

  #positions(): string {
    const { cols, buffer, modes } = this.#terminal
    const { cursorX, cursorY, baseY } = buffer.active
    // The serializer can leave the cursor in the wrong place, but only it can restore a pending wrap.
    if (cursorX >= cols) return ''
    const { savedX, savedY, scrollTop } = this.#internals.buffer
    const top = modes.originMode ? scrollTop : 0
    const moveTo = (x: number, y: number): string => `\x1b[${Math.max(0, y - top) + 1};${x + 1}H`
    const saved = savedX > 0 || savedY > baseY ? `${moveTo(savedX, savedY - baseY)}\x1b7` : ''
    return this.#tabStops() + saved + moveTo(cursorX, cursorY)
  }

  #tabStops(): string {
    const { tabs } = this.#internals.buffer
    const columns = Array.from({ length: this.#terminal.cols }, (_, x) => x).slice(1)
    if (columns.every((x) => Boolean(tabs[x]) === (x % TAB_WIDTH === 0))) return ''
    return `\x1b[3g${columns.map((x) => (tabs[x] ? `\x1b[${x + 1}G\x1bH` : '')).join('')}`
  }

  #lineDrawing(): string {
    const { charsets, glevel } = this.#internals['_charsetService']
    const sets = ['(', ')'].map((slot, level) => (charsets[level]?.['q'] === '─' ? `\x1b${slot}0` : ''))
    return sets.join('') + (glevel === 1 ? '\x0e' : '')
  }
}
