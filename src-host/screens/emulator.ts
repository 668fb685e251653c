import { SerializeAddon } from '@xterm/addon-serialize'
import { Unicode11Addon } from '@xterm/addon-unicode11'
import { Terminal } from '@xterm/headless'
import { schemeOf, type TerminalColours } from '../../src-shared/palettes.ts'
import type { Size, Snapshot } from '../../src-shared/protocol.ts'
import { boundedWidths, ignoreRunawaySequences } from '../../src-shared/runaway-sequences.ts'
import type { Capture, InputArea, ScreenOptions } from '../host.ts'
import { windowsPtyOf } from '../platform.ts'
import { indexedColour, toXColour } from './colours.ts'
import { DroppedModes } from './dropped-modes.ts'
import { inputAreaOf } from './input-area.ts'
import { printPlainTextDirectly } from './plain-text.ts'
import { Scrollback } from './scrollback.ts'
import { unfinishedSequence } from './unfinished-sequence.ts'
import { internalsOf } from './xterm-internals.ts'

export type EmulatorEvent =
  /** An answer to the program's query. */
  | { type: 'reply'; data: string }
  | { type: 'title'; title: string }
  /** The body of an OSC 7501 program status report. */
  | { type: 'status'; report: string }

const SAVED_LINES = 2000
const ON_WINDOWS = windowsPtyOf(process.platform)

/**
 * Ends a cut sequence, undoes each mode that changes how text is drawn, and blanks the main screen. Scrollback and the
 * modes of the keyboard and mouse stay.
 */
const CLEAN_SLATE = '\x18\x1b[?1049l\x1b[?6;2026l\x1b[?7h\x1b[4l\x1b[r\x1b(B\x0f\x1b[m\x1b[H\x1b[2J'

const OSC_PALETTE = 4
const OSC_LINK = 8
const OSC_FOREGROUND = 10
const OSC_BACKGROUND = 11
const OSC_CURSOR = 12
const OSC_PROGRAM_STATUS = 7501
const SCHEME_QUERY = 996

/** A terminal's screen with no window: the one party that answers the program's queries. */
export class Emulator {
  readonly #terminal: Terminal
  readonly #serializer = new SerializeAddon()
  readonly #scrollback: Scrollback
  #unfinished = ''
  readonly #modes: DroppedModes
  readonly #reply: (data: string) => void
  #colours: TerminalColours

  constructor(size: Size, { colours, scrollback }: ScreenOptions, emit: (event: EmulatorEvent) => void) {
    this.#colours = colours
    this.#reply = (data) => emit({ type: 'reply', data })
    this.#terminal = new Terminal({ ...size, ...ON_WINDOWS, scrollback, allowProposedApi: true })
    this.#scrollback = new Scrollback(this.#terminal)
    printPlainTextDirectly(this.#terminal)
    this.#terminal.loadAddon(this.#serializer)
    boundedWidths(this.#terminal.unicode, new Unicode11Addon())
    this.#terminal.onData(this.#reply)
    this.#terminal.onTitleChange((title) => emit({ type: 'title', title }))

    const { parser } = this.#terminal
    const answer = (code: number, body: string): void => this.#reply(`\x1b]${code};${body}\x1b\\`)
    for (const [code, key] of [
      [OSC_FOREGROUND, 'foreground'],
      [OSC_BACKGROUND, 'background'],
      [OSC_CURSOR, 'foreground'],
    ] as const) {
      parser.registerOscHandler(code, (body) => {
        if (body === '?') answer(code, toXColour(this.#colours[key]))
        return true
      })
    }
    parser.registerOscHandler(OSC_PALETTE, (body) => {
      for (const [, index] of body.matchAll(/(?:^|;)(\d+);\?/g)) {
        const colour = indexedColour(this.#colours.ansi, Number(index))
        if (colour) answer(OSC_PALETTE, `${index};${toXColour(colour)}`)
      }
      return true
    })
    // A snapshot holds no links, and xterm would keep every one that a program redraws in place.
    parser.registerOscHandler(OSC_LINK, () => true)
    parser.registerOscHandler(OSC_PROGRAM_STATUS, (body) => {
      if (body === '?') answer(OSC_PROGRAM_STATUS, '?')
      else emit({ type: 'status', report: body })
      return true
    })
    parser.registerCsiHandler({ prefix: '?', final: 'n' }, ([query]) => {
      if (query === SCHEME_QUERY) this.#reportScheme()
      return query === SCHEME_QUERY
    })
    this.#modes = new DroppedModes(this.#terminal)
    ignoreRunawaySequences(parser)
  }

  setOptions({ colours, scrollback }: ScreenOptions): void {
    this.#terminal.options.scrollback = scrollback
    const changed = colours.background !== this.#colours.background
    this.#colours = colours
    if (changed && this.#modes.wantsSchemeUpdates) this.#reportScheme()
  }

  /** xterm's public `write` waits for a timer between pieces, and decodes bytes faster than it does strings. */
  write(data: string): void {
    internalsOf(this.#terminal)._writeBuffer.writeSync(Buffer.from(data))
    this.#unfinished = unfinishedSequence(this.#unfinished, data)
  }

  resize({ cols, rows }: Size): void {
    this.#terminal.resize(cols, rows)
  }

  snapshot(): Snapshot {
    const { cols, rows } = this.#terminal
    const data = this.#serializer.serialize() + this.#modes.serialize() + this.#unfinished
    return { cols, rows, data, ...ON_WINDOWS }
  }

  /** Draws the screen over whatever a view shows, at a small part of a snapshot's cost. Output cannot follow it. */
  frame(): Snapshot {
    const { cols, rows } = this.#terminal
    return { cols, rows, data: CLEAN_SLATE + this.#serializer.serialize({ scrollback: 0, excludeModes: true }) }
  }

  /** The end of the main screen's text, with its colours and none of the program's modes. */
  lastLines(): string {
    const buffer = this.#terminal.buffer.normal
    let end = buffer.length - 1
    while (end >= 0 && buffer.getLine(end)?.translateToString(true).trim() === '') end--
    if (end < 0) return ''
    const range = { start: Math.max(0, end + 1 - SAVED_LINES), end }
    return this.#serializer.serialize({ range, excludeModes: true, excludeAltBuffer: true })
  }

  /** The screen, or the last `lines` lines with scrollback. A wrapped line is one line. */
  capture(lines?: number): Capture {
    const buffer = this.#terminal.buffer.active
    const found: string[] = []
    let line = ''
    const top = lines === undefined ? buffer.baseY : 0
    for (let y = buffer.length - 1; y >= top && found.length < (lines ?? Infinity); y--) {
      const row = buffer.getLine(y)
      line = (row?.translateToString(true) ?? '') + line
      if (row?.isWrapped && y > top) continue
      if (found.length > 0 || line.trim() !== '') found.push(line.trimEnd())
      line = ''
    }
    const { bracketedPasteMode: bracketedPaste, showCursor } = this.#terminal.modes
    const cursorRow = buffer.getLine(buffer.baseY + buffer.cursorY)
    const cell = cursorRow?.getCell(buffer.cursorX)
    const onPlaceholder = showCursor && cell?.isDim() && cell.getChars().trim() !== ''
    const placeholderAfter = onPlaceholder ? cursorRow?.translateToString(false, 0, buffer.cursorX) : undefined
    return { text: found.reverse().join('\n'), bracketedPaste, placeholderAfter }
  }

  inputArea(): InputArea {
    return inputAreaOf(this.#terminal.buffer.active, this.#terminal.rows)
  }

  /** In small steps, between which nothing may be written. */
  compress(): Iterable<void> {
    return this.#scrollback.compress()
  }

  dispose(): void {
    this.#terminal.dispose()
  }

  #reportScheme(): void {
    this.#reply(`\x1b[?997;${schemeOf(this.#colours) === 'dark' ? 1 : 2}n`)
  }
}
