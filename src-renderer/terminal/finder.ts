import { SearchAddon, type ISearchOptions } from '@xterm/addon-search'
import type { Terminal } from '@xterm/xterm'
import { createStore } from 'zustand'
import { currentScheme } from './theme.ts'

export const MATCH_LIMIT = 1000

const MARKS = {
  light: { match: '#f7e08f', active: '#f5a93c', border: '#955500' },
  dark: { match: '#594a22', active: '#8f5a12', border: '#f0b45a' },
}

export interface Query {
  text: string
  caseSensitive: boolean
  wholeWord: boolean
  regex: boolean
}

export interface FindState extends Query {
  isOpen: boolean
  /** The field has yet to take the keyboard. */
  wantsFocus: boolean
  isInvalid: boolean
  /** -1 when no match is current, or the current one is past the limit. */
  index: number
  count: number
}

function isPattern(text: string): boolean {
  try {
    return Boolean(new RegExp(text))
  } catch {
    return false
  }
}

/** One terminal's search. It lasts as long as the terminal, so a change of tab does not close it. */
export class Finder {
  readonly store = createStore<FindState>(() => ({
    text: '',
    caseSensitive: false,
    wholeWord: false,
    regex: false,
    isOpen: false,
    wantsFocus: false,
    isInvalid: false,
    index: -1,
    count: 0,
  }))
  readonly #terminal: Terminal
  #search: SearchAddon

  constructor(terminal: Terminal) {
    this.#terminal = terminal
    this.#search = this.#load()
  }

  open(): void {
    const { isOpen, regex } = this.store.getState()
    const selection = this.#terminal.getSelection()
    this.store.setState({ isOpen: true, wantsFocus: true })
    const isSeed = !isOpen && !regex && selection !== '' && !selection.includes('\n')
    this.change(isSeed ? { text: selection } : {})
  }

  close(): void {
    this.store.setState({ isOpen: false })
    this.#search.clearDecorations()
    this.#terminal.focus()
  }

  change(query: Partial<Query>): void {
    this.store.setState(query)
    // The addon keeps its highlights when only the options change.
    this.#search.clearDecorations()
    this.step('previous')
  }

  /** After a change of settings. The addon's cache of lines does not notice a shorter scrollback. */
  refresh(): void {
    this.#search.dispose()
    this.#search = this.#load()
    if (this.store.getState().isOpen) this.change({})
  }

  step(direction: 'previous' | 'next'): void {
    const { text, caseSensitive, wholeWord, regex } = this.store.getState()
    const isInvalid = regex && !isPattern(text)
    this.store.setState({ isInvalid })
    if (isInvalid || text === '') {
      this.#terminal.clearSelection()
      return this.store.setState({ index: -1, count: 0 })
    }
    const { match, active, border } = MARKS[currentScheme()]
    const options: ISearchOptions = {
      caseSensitive,
      wholeWord,
      regex,
      decorations: {
        matchBackground: match,
        matchOverviewRuler: match,
        activeMatchBackground: active,
        activeMatchBorder: border,
        activeMatchColorOverviewRuler: active,
      },
    }
    if (direction === 'next') this.#search.findNext(text, options)
    else this.#search.findPrevious(text, options)
  }

  #load(): SearchAddon {
    const search = new SearchAddon({ highlightLimit: MATCH_LIMIT })
    this.#terminal.loadAddon(search)
    search.onDidChangeResults(({ resultIndex: index, resultCount: count }) => this.store.setState({ index, count }))
    return search
  }
}
