import { SearchAddon } from '@xterm/addon-search'
import type { Terminal } from '@xterm/xterm'
import { copyAndSay } from '../actions/clipboard.ts'
import type { Cell, Mode, ModeHost, ModeView } from './modes.ts'
import * as move from './motions.ts'

/** Those of tmux's vi mode, and the keys that mean the same anywhere. */
const MOTIONS: [keys: string[], motion: move.Motion][] = [
  [['H', 'Left'], move.byCharacter(-1)],
  [['L', 'Right'], move.byCharacter(1)],
  [['K', 'Up'], move.byLines(() => -1)],
  [['J', 'Down'], move.byLines(() => 1)],
  [['W', 'Shift+W'], move.nextWord],
  [['E', 'Shift+E', 'Ctrl+Right', 'Alt+Right'], move.wordEdge(1)],
  [['B', 'Shift+B', 'Ctrl+Left', 'Alt+Left'], move.wordEdge(-1)],
  [['0', 'Home'], move.lineStart],
  [['^'], move.firstWord],
  [['$', 'End'], move.lineEnd],
  [['Ctrl+U'], move.byLines((rows) => -Math.ceil(rows / 2))],
  [['Ctrl+D'], move.byLines((rows) => Math.ceil(rows / 2))],
  [['Ctrl+B', 'PageUp', 'Shift+PageUp'], move.byLines((rows) => -rows)],
  [['Ctrl+F', 'PageDown', 'Shift+PageDown'], move.byLines((rows) => rows)],
  [['G', 'Ctrl+Home'], move.top],
  [['Shift+G', 'Ctrl+End'], move.bottom],
]

const KEYS: ModeView['keys'] = [
  ['q', 'leave'],
  ['v', 'select'],
  ['y', 'copy'],
  ['V', 'lines'],
  ['? /', 'search up, down'],
  ['n N', 'again'],
  ['↑↓←→ hjkl', 'move'],
  ['w b e', 'word'],
  ['0 $', 'line'],
  ['g G', 'top, end'],
]

/** Moves a cursor of its own through the scrollback, to select and copy. */
export class CopyMode implements Mode {
  readonly #terminal: Terminal
  readonly #host: ModeHost
  readonly #searcher = new SearchAddon()
  #cursor: Cell
  #anchor: (Cell & { isByLine: boolean }) | undefined
  #search: { text: string; isUpward: boolean } | undefined
  #prompt: ModeView['prompt']
  #problem: string | undefined

  constructor(terminal: Terminal, host: ModeHost) {
    this.#terminal = terminal
    this.#host = host
    terminal.loadAddon(this.#searcher)
    const { cursorX, cursorY, baseY } = terminal.buffer.active
    // What Find or the mouse has selected is where the person is looking.
    const start = terminal.getSelectionPosition()?.start ?? { x: cursorX, y: baseY + cursorY }
    this.#cursor = this.#inView({ column: start.x, line: start.y })
  }

  get view(): ModeView {
    return { title: 'Copy mode', keys: KEYS, cursor: this.#cursor, prompt: this.#prompt, problem: this.#problem }
  }

  get #grid(): move.Grid {
    const { buffer, cols, rows } = this.#terminal
    return { buffer: buffer.active, cols, rows }
  }

  press(key: string, isRepeat: boolean): void {
    this.#problem = undefined
    // The wheel may have left it behind.
    this.#cursor = this.#inView(this.#cursor)
    const extending = /^Shift\+(Left|Right|Up|Down|Home|End)$/.exec(key)?.[1]
    if (extending) this.#anchor ??= { ...this.#cursor, isByLine: false }
    const motion = MOTIONS.find(([keys]) => keys.includes(extending ?? key))?.[1]
    if (motion) return this.#moveTo(motion(this.#grid, this.#cursor))
    if (key === 'N' || key === 'Shift+N') return this.#find(key !== 'N')
    if (isRepeat) return
    if (key === 'V' || key === 'Space' || key === 'Shift+V') this.#toggleSelection(key === 'Shift+V')
    else if (key === '/' || key === '?') this.#ask(key === '?')
    else if (key === 'Y' || key === 'Enter') this.#copy()
    else if (key === 'Escape' && this.#anchor) this.#toggleSelection(this.#anchor.isByLine)
    else if (key === 'Escape' || key === 'Q' || key === 'Ctrl+C') this.#leave()
  }

  dispose(): void {
    this.#searcher.dispose()
    this.#terminal.clearSelection()
  }

  #inView({ column, line }: Cell): Cell {
    const { buffer, rows } = this.#grid
    const shown = Math.min(Math.max(line, buffer.viewportY), buffer.viewportY + rows - 1)
    return move.within(this.#grid, { column, line: shown })
  }

  #moveTo({ column, line }: Cell): void {
    this.#cursor = { column, line }
    this.#terminal.scrollLines(line - this.#inView(this.#cursor).line)
    if (!this.#anchor) return this.#terminal.clearSelection()
    const grid = this.#grid
    const [anchor, cursor] = [this.#anchor, this.#cursor]
    const isForward = (cursor.line - anchor.line || cursor.column - anchor.column) >= 0
    const [first, last] = isForward ? [anchor, cursor] : [cursor, anchor]
    if (anchor.isByLine) this.#select(move.lineStart(grid, first), move.lineEnd(grid, last))
    else this.#select(first, last)
  }

  #select(first: Cell, last: Cell): void {
    const between = (last.line - first.line) * this.#terminal.cols + last.column - first.column
    this.#terminal.select(first.column, first.line, between + move.widthAt(this.#grid, last))
  }

  #toggleSelection(isByLine: boolean): void {
    this.#anchor = this.#anchor?.isByLine === isByLine ? undefined : { ...(this.#anchor ?? this.#cursor), isByLine }
    this.#moveTo(this.#cursor)
  }

  /** The selection, which may be a match, or else the cursor's line. */
  #copy(): void {
    if (!this.#terminal.hasSelection()) this.#toggleSelection(true)
    const text = this.#terminal.getSelection()
    if (text.trim() === '') {
      this.#anchor = undefined
      this.#problem = 'There is no text here to copy'
      return this.#terminal.clearSelection()
    }
    copyAndSay(text)
    this.#leave()
  }

  #leave(): void {
    this.#terminal.scrollToBottom()
    this.#host.leave()
  }

  #ask(isUpward: boolean): void {
    const answer = (text: string | undefined): void => {
      this.#prompt = undefined
      const sought = text === '' ? this.#search?.text : text
      if (sought !== undefined) {
        this.#search = { text: sought, isUpward }
        this.#find(false)
      }
      this.#host.redraw()
    }
    this.#prompt = { label: isUpward ? 'Search up' : 'Search down', answer }
  }

  #find(isReversed: boolean): void {
    if (!this.#search) return
    const { text, isUpward } = this.#search
    const options = { caseSensitive: text !== text.toLowerCase() }
    const { column, line } = this.#cursor
    const step = (): Cell | undefined => {
      const isFound = this.#searcher[isUpward === isReversed ? 'findNext' : 'findPrevious'](text, options)
      const start = isFound ? this.#terminal.getSelectionPosition()?.start : undefined
      return start && { column: start.x, line: start.y }
    }
    // The addon goes on from the selection, and first tries a new text on the very spot.
    this.#select(this.#cursor, this.#cursor)
    let found = step()
    if (found?.column === column && found.line === line) found = step()
    if (!found) this.#problem = `“${text}” was not found`
    if (found && !this.#anchor) this.#cursor = found
    else this.#moveTo(found ?? this.#cursor)
  }
}
