import type { CommandId } from '../../src-shared/commands.ts'
import { desktop, isMac } from '../platform.ts'
import { bindings } from './bindings.ts'

const KEY_NAMES: Record<string, string> = {
  ArrowLeft: 'Left',
  ArrowRight: 'Right',
  ArrowUp: 'Up',
  ArrowDown: 'Down',
  ' ': 'Space',
  '+': 'Plus',
  BracketLeft: '[',
  BracketRight: ']',
}

/** A page never gets these from a browser. */
const KEPT_BY_BROWSERS = /^((Cmd|Ctrl\+Shift)\+[TWN]|Ctrl\+Page(Up|Down)|Cmd\+Shift\+[[\]]|Alt\+Cmd\+(Left|Right))$/

const MAC_SYMBOLS: Record<string, string> = {
  Ctrl: '⌃',
  Alt: '⌥',
  Shift: '⇧',
  Cmd: '⌘',
  Left: '←',
  Right: '→',
  Up: '↑',
  Down: '↓',
}

/** A letter goes by the layout, so Dvorak works; on a layout with no Latin letters, by its position. */
function keyNameOf({ key, code }: KeyboardEvent): string {
  if (/^[a-z]$/i.test(key)) return key.toUpperCase()
  return KEY_NAMES[key] ?? KEY_NAMES[code] ?? (/^[^\p{ASCII}]$/u.test(key) ? code.replace(/^Key/, '') : key)
}

export function keyOf(event: KeyboardEvent): string {
  const held = { Ctrl: event.ctrlKey, Alt: event.altKey, Cmd: event.metaKey, Shift: event.shiftKey }
  return [...Object.entries(held).flatMap(([name, isHeld]) => (isHeld ? name : [])), keyNameOf(event)].join('+')
}

export function matchesKey(event: KeyboardEvent, accelerator: string): boolean {
  const parts = accelerator.split('+')
  return (
    parts.at(-1) === keyNameOf(event) &&
    parts.includes('Ctrl') === event.ctrlKey &&
    parts.includes('Alt') === event.altKey &&
    parts.includes('Shift') === event.shiftKey &&
    parts.includes('Cmd') === event.metaKey
  )
}

/** The command's key as people read it: one that works in this host. */
export function keyHint(id: CommandId): string | undefined {
  const keys = bindings().keys[id]
  const key = !desktop && KEPT_BY_BROWSERS.test(keys[0] ?? '') ? (keys[1] ?? keys[0]) : keys[0]
  return isMac
    ? key
        ?.split('+')
        .map((part) => MAC_SYMBOLS[part] ?? part)
        .join('')
    : key
}
