import type { ILink, ILinkProvider, Terminal } from '@xterm/xterm'
import { copyAndSay } from '../actions/clipboard.ts'
import { openLink } from './links.ts'
import type { Cell, Mode, ModeHost, ModeView } from './modes.ts'

const LETTERS = 'asdfghjklwertyuiopzxcvbnm'
const HINT_COLUMNS = 20

const KEYS: ModeView['keys'] = [
  ['Esc', 'leave'],
  ['letter', 'open'],
  ['Shift+letter', 'copy'],
]

interface Link extends Cell {
  url: string
  /** It is behind an OSC 8 label, which can say anything. */
  isHidden: boolean
}

/** xterm has no public way to ask for links, and these are the ones that a click follows. The first is for OSC 8. */
function providersOf(terminal: Terminal): ILinkProvider[] {
  type Internals = Terminal & { _core: { _linkProviderService: { linkProviders: ILinkProvider[] } } }
  return (terminal as Internals)._core._linkProviderService.linkProviders
}

/** The newest first. */
export function linksInView(terminal: Terminal): Link[] {
  const { viewportY } = terminal.buffer.active
  const links = new Map<string, Link>()
  const note = ({ text: url, range: { start, end } }: ILink, isHidden: boolean): void => {
    const cell = start.y > viewportY ? { column: start.x - 1, line: start.y - 1 } : { column: 0, line: viewportY }
    // A label is all that says what such a link is, so its hint stands after it where there is room.
    const hasRoom = end.x + HINT_COLUMNS < terminal.cols && end.y <= viewportY + terminal.rows
    const after = hasRoom ? { column: end.x, line: end.y - 1 } : cell
    const place = `${cell.line} ${cell.column}`
    if (!links.has(place)) links.set(place, { ...(isHidden ? after : cell), url, isHidden })
  }
  for (const [index, provider] of providersOf(terminal).entries()) {
    for (let y = viewportY + 1; y <= viewportY + terminal.rows; y++) {
      provider.provideLinks(y, (found = []) => {
        for (const link of found) if (link.range.start.y <= y && y <= link.range.end.y) note(link, index === 0)
      })
    }
  }
  return [...links.values()].sort((one, other) => other.line - one.line || other.column - one.column)
}

/** All are of one length, so that none is the start of another. */
function labelsFor(count: number): string[] {
  let labels = LETTERS.split('')
  while (labels.length < count) labels = labels.flatMap((label) => LETTERS.split('').map((letter) => label + letter))
  return labels
}

/** Puts a letter on each link in view, and opens the one that is typed. */
export class LinkHints implements Mode {
  readonly #links: (Link & { label: string })[]
  readonly #host: ModeHost
  #typed = ''
  #problem: string | undefined

  constructor(links: Link[], host: ModeHost) {
    const urls = [...new Set(links.map(({ url }) => url))]
    const labels = labelsFor(urls.length)
    this.#links = links.map((link) => ({ ...link, label: labels[urls.indexOf(link.url)] ?? '' }))
    this.#host = host
  }

  get view(): ModeView {
    const hints = this.#links
      .filter(({ label }) => label.startsWith(this.#typed))
      .map(({ column, line, label, url, isHidden }) => {
        return {
          column,
          line,
          label: label.slice(this.#typed.length),
          detail: isHidden ? URL.parse(url)?.host : undefined,
        }
      })
    return { title: 'Open a link', keys: KEYS, hints, problem: this.#problem }
  }

  press(key: string, isRepeat: boolean): void {
    if (isRepeat) return
    this.#problem = undefined
    if (key === 'Escape' || key === 'Q' || key === 'Ctrl+C') return this.#host.leave()
    if (key === 'Backspace') this.#typed = this.#typed.slice(0, -1)
    const [, shift, letter] = /^(Shift\+)?([A-Z])$/.exec(key) ?? []
    if (letter === undefined) return
    const typed = this.#typed + letter.toLowerCase()
    const link = this.#links.find(({ label }) => label.startsWith(typed))
    if (!link) this.#problem = `No link is marked “${typed}”`
    else if (link.label !== typed) this.#typed = typed
    else {
      this.#host.leave()
      if (shift) copyAndSay(link.url)
      else openLink(link.url)
    }
  }
}
