import { WebLinksAddon } from '@xterm/addon-web-links'
import type { Terminal } from '@xterm/xterm'
import { isMac } from '../platform.ts'

/** A plain click focuses, selects or goes to the program, so a link needs the modifier. */
function activate(event: MouseEvent, url: string): void {
  const isAsked = event.button === 0 && (isMac ? event.metaKey : event.ctrlKey)
  if (isAsked && /^https?:\/\//i.test(url)) window.open(url, '_blank', 'noopener,noreferrer')
}

/** For addresses in the text and for OSC 8, whose text can hide its address: hence the tooltip. */
export function openWebLinks(terminal: Terminal, element: HTMLElement): void {
  const hover = (_event: MouseEvent, url: string): void => {
    element.title = `${url}\n${isMac ? '⌘' : 'Ctrl+'}click to open`
  }
  const leave = (): void => element.removeAttribute('title')
  terminal.options.linkHandler = { activate, hover, leave }
  terminal.loadAddon(new WebLinksAddon(activate, { hover, leave }))
}
