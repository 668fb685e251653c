import type { Terminal } from '@xterm/xterm'

const OSC_CLIPBOARD = 52
const CTRL_V = '\x16'

async function copyBase64(encoded: string): Promise<void> {
  const bytes = Uint8Array.from(atob(encoded), (byte) => byte.charCodeAt(0))
  await navigator.clipboard.writeText(new TextDecoder().decode(bytes))
}

/** A program in view may write the clipboard. None may read it, since it often holds a password. */
export function allowClipboardWrites(terminal: Terminal, element: HTMLElement): void {
  terminal.parser.registerOscHandler(OSC_CLIPBOARD, (body) => {
    const [, encoded] = body.split(';')
    if (encoded && encoded !== '?' && element.isConnected) copyBase64(encoded).catch(() => undefined)
    return true
  })
}

/**
 * An agent reads an image from the clipboard itself, on Ctrl+V. Ctrl+Shift+V hides all but text from the page,
 * so any paste with no text counts as an image.
 */
export function passImagePastes(terminal: Terminal, element: HTMLElement, isAgent: () => boolean): void {
  const onPaste = (event: ClipboardEvent): void => {
    if (!isAgent() || event.clipboardData?.getData('text/plain')) return
    event.preventDefault()
    event.stopPropagation()
    terminal.input(CTRL_V)
  }
  element.addEventListener('paste', onPaste, true)
}
