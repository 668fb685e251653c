import type { Terminal } from '@xterm/xterm'
import { createStore } from 'zustand'
import { keyOf } from '../commands/keys.ts'

/** A place in the buffer, scrollback included. */
export interface Cell {
  column: number
  line: number
}

export interface ModeView {
  title: string
  /** Each key with what it does, the most needed first. */
  keys: [key: string, does: string][]
  /** Why the last key did nothing. */
  problem?: string
  /** A question in place of the keys. It is answered with undefined when it is put away. */
  prompt?: { label: string; answer: (text: string | undefined) => void }
  cursor?: Cell
  hints?: (Cell & { label: string; detail?: string })[]
}

/** A use of the keyboard that is the window's, and not the program's. */
export interface Mode {
  readonly view: ModeView
  /** `key` is a symbol as it was typed, or else is spelled as a binding is. */
  press(key: string, isRepeat: boolean): void
  dispose?(): void
}

export interface ModeHost {
  redraw(): void
  leave(): void
}

/** The mode that one terminal is in. Meanwhile its screen stands still, and its program gets no input. */
export class Modes implements ModeHost {
  readonly store = createStore<{ view?: ModeView }>(() => ({}))
  readonly terminal: Terminal
  readonly element: HTMLElement
  readonly #afterLeaving: () => void
  #mode: Mode | undefined

  constructor(terminal: Terminal, element: HTMLElement, afterLeaving: () => void) {
    this.terminal = terminal
    this.element = element
    this.#afterLeaving = afterLeaving
    terminal.onScroll(() => this.redraw())
    element.addEventListener('keydown', (event) => this.#onKeyDown(event), true)
  }

  get current(): Mode | undefined {
    return this.#mode
  }

  enter(mode: Mode): void {
    this.#set(mode)
    this.terminal.focus()
  }

  leave(): void {
    if (!this.#mode) return
    const wasAsking = this.#mode.view.prompt !== undefined
    this.#set(undefined)
    if (wasAsking) this.terminal.focus()
    this.#afterLeaving()
  }

  redraw(): void {
    if (this.#mode) this.store.setState({ view: this.#mode.view })
  }

  #set(mode: Mode | undefined): void {
    this.#mode?.dispose?.()
    this.#mode = mode
    this.terminal.options.disableStdin = mode !== undefined
    this.element.toggleAttribute('data-in-mode', mode !== undefined)
    this.store.setState({ view: mode?.view })
  }

  #onKeyDown(event: KeyboardEvent): void {
    const { key, metaKey, repeat } = event
    // The system's keys, such as ⌘C, and the key for the context menu stay what they are.
    if (!this.#mode || metaKey || ['Shift', 'Control', 'Alt', 'AltGraph', 'ContextMenu'].includes(key)) return
    event.preventDefault()
    event.stopPropagation()
    this.#mode.press(/^[!-@[-`{-~]$/.test(key) ? key : keyOf(event), repeat)
    this.redraw()
  }
}
