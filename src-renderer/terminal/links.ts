import { WebLinksAddon } from '@xterm/addon-web-links'
import type { Terminal } from '@xterm/xterm'
import { isMac } from '../platform.ts'

export function openLink(url: string): void {
  if (/^https?:\/\//i.test(url)) window.open(url, '_blank', 'noopener,noreferrer')
}

/** A plain click focuses, selects or goes to the program, so a link needs the modifier. */
function activate(event: MouseEvent, url: string): void {
  if (event.button === 0 && (isMac ? event.metaKey : event.ctrlKey)) openLink(url)
}

/** Addresses in the text, and those of OSC 8, whose text can hide its address: hence the tooltip. */
export class WebLinks {
  underPointer: string | undefined

  constructor(terminal: Terminal, element: HTMLElement) {
    const hover = (_event: MouseEvent, url: string): void => {
      this.underPointer = url
      element.title = `${url}\n${isMac ? '⌘' : 'Ctrl+'}click to open`
    }
    const leave = (): void => {
      this.underPointer = undefined
      element.removeAttribute('title')
    }
    terminal.options.linkHandler = { activate, hover, leave }
    terminal.loadAddon(new WebLinksAddon(activate, { hover, leave }))
  }
}
