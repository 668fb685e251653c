import type { IBuffer, IBufferCellPosition, IBufferRange, Terminal } from '@xterm/xterm'
import { MAX_PATHS_TO_FIND } from '../../src-shared/running.ts'
import { openInEditor } from '../actions/editor.ts'
import type { CoreHandle } from '../core/handle.ts'
import { mentionsIn, type Mention } from './file-mentions.ts'

/** A line of minified code can fill the scrollback, so only this many rows to each side are read. */
const MAX_WRAPPED_ROWS = 24

/** What a link of any kind leads to. */
export interface LinkTarget {
  /** What is shown and copied. */
  address: string
  open(): void
}

export interface FileLink extends LinkTarget {
  range: IBufferRange
}

interface PlacedMention extends Mention {
  /** The first and last cell of each UTF-16 unit of its line, counted from 1. */
  cells: { start: IBufferCellPosition; end: IBufferCellPosition }[]
}

/** The mentions in the lines that these rows, counted from 0, are part of. */
function mentionsOnRows(buffer: IBuffer, firstRow: number, lastRow: number): PlacedMention[] {
  let top = firstRow
  while (top > 0 && firstRow - top < MAX_WRAPPED_ROWS && buffer.getLine(top)?.isWrapped) top--
  const mentions: PlacedMention[] = []
  let [text, cells]: [string, PlacedMention['cells']] = ['', []]
  for (let row = top; row <= lastRow || text !== ''; row++) {
    const line = buffer.getLine(row)
    const goesOn = row < lastRow + MAX_WRAPPED_ROWS && buffer.getLine(row + 1)?.isWrapped
    for (let column = 0; line && column < line.length; column++) {
      const cell = line.getCell(column)
      // A wide character that does not fit leaves the row's last cell empty.
      const isPadding = goesOn && column === line.length - 1 && cell?.getChars() === ''
      if (!cell || cell.getWidth() === 0 || isPadding) continue
      text += cell.getChars() || ' '
      const place = { start: { x: column + 1, y: row + 1 }, end: { x: column + cell.getWidth(), y: row + 1 } }
      while (cells.length < text.length) cells.push(place)
    }
    if (goesOn) continue
    for (const mention of mentionsIn(text)) mentions.push({ ...mention, cells })
    text = ''
    cells = []
  }
  return mentions
}

/** Finds each `path:line` on a pane's screen whose file exists. */
export class FileLinks {
  readonly #terminal: Terminal
  readonly #core: CoreHandle
  readonly #paneId: string

  constructor(terminal: Terminal, core: CoreHandle, paneId: string) {
    this.#terminal = terminal
    this.#core = core
    this.#paneId = paneId
  }

  /** Rows count from 0. Undefined when nothing there could be one, which is known without asking the core. */
  onRows(first: number, last: number): Promise<FileLink[]> | undefined {
    const mentions = mentionsOnRows(this.#terminal.buffer.active, first, last)
    if (mentions.length === 0) return undefined
    const isOnRows = ({ range: { start, end } }: FileLink): boolean => end.y > first && start.y <= last + 1
    return this.#existing(mentions).then(
      (links) => links.filter(isOnRows),
      () => [],
    )
  }

  async #existing(mentions: PlacedMention[]): Promise<FileLink[]> {
    const all = new Set(mentions.flatMap((mention) => mention.paths.map(({ path }) => path)))
    const paths = [...all].slice(-MAX_PATHS_TO_FIND)
    const { cwd, files } = await this.#core.call('findFiles', { target: this.#paneId, paths })
    const found = new Map(paths.map((path, index) => [path, files[index]]))
    return mentions.flatMap(({ paths: readings, cells, end, line, column }) => {
      const reading = readings.find(({ path }) => found.get(path))
      const [path, first, last] = [reading && found.get(reading.path), reading && cells[reading.start], cells[end - 1]]
      if (!path || !first || !last) return []
      return {
        range: { start: first.start, end: last.end },
        address: [path, line, column].filter(Boolean).join(':'),
        open: () => openInEditor(this.#core, { cwd, path, line, column, split: this.#paneId }),
      }
    })
  }
}
