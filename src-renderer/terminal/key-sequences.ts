import type { Terminal } from '@xterm/xterm'
import { matchesKey } from '../commands/keys.ts'
import { isMac } from '../platform.ts'

/** Every agent takes this as a new line, with no keyboard protocol to negotiate. */
const AGENT_KEYS = { 'Shift+Enter': '\x1b\r' }

/** The system's keys for moving in a line, as a line editor knows them. */
const MAC_KEYS = {
  'Alt+Left': '\x1bb',
  'Alt+Right': '\x1bf',
  'Cmd+Left': '\x01',
  'Cmd+Right': '\x05',
  'Cmd+Backspace': '\x15',
}

export function translateKeys(terminal: Terminal, isAgent: () => boolean): void {
  terminal.attachCustomKeyEventHandler((event) => {
    const keys = Object.entries({ ...(isAgent() && AGENT_KEYS), ...(isMac && MAC_KEYS) })
    const sequence = keys.find(([key]) => matchesKey(event, key))?.[1]
    if (event.isComposing || sequence === undefined) return true
    event.preventDefault()
    if (event.type === 'keydown') terminal.input(sequence)
    return false
  })
}
