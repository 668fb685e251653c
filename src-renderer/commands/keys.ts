import { COMMANDS, type CommandId } from '../../src-shared/commands.ts'
import { desktop, isMac } from '../platform.ts'
import { bindings, useBindings } from './bindings.ts'

const KEY_NAMES: Record<string, string> = {
  ArrowLeft: 'Left',
  ArrowRight: 'Right',
  ArrowUp: 'Up',
  ArrowDown: 'Down',
  ' ': 'Space',
  '+': 'Plus',
}

const BY_POSITION: Record<string, string> = {
  BracketLeft: '[',
  BracketRight: ']',
  Minus: '-',
  Equal: '=',
  Comma: ',',
  Period: '.',
  Slash: '/',
  Backslash: '\\',
  Semicolon: ';',
  Quote: "'",
  Backquote: '`',
}

/** A page never gets these from a browser. */
const KEPT_BY_BROWSERS =
  /^((Cmd|Ctrl\+Shift)\+[TWN]|Cmd\+[Y,]|Ctrl\+Page(Up|Down)|Cmd\+Shift\+[T[\]]|Alt\+Cmd\+(Left|Right))$/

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

/**
 * What the key can be called, the likeliest first. A letter goes by the layout, so Dvorak works. Anything else goes by
 * its place too, since Shift turns `1` into `!`, and a layout may have no Latin letters.
 */
function namesOf({ key, code, shiftKey }: KeyboardEvent): string[] {
  if (/^[a-z]$/i.test(key)) return [key.toUpperCase()]
  const [own, isForeign] = [KEY_NAMES[key] ?? key, /^[^\p{ASCII}]$/u.test(key)]
  const place = BY_POSITION[code] ?? /^Digit(.)$/.exec(code)?.[1] ?? (isForeign ? code.replace(/^Key/, '') : own)
  return shiftKey || isForeign ? [place, own] : [own, place]
}

export function keyOf(event: KeyboardEvent): string {
  const held = { Ctrl: event.ctrlKey, Alt: event.altKey, Cmd: event.metaKey, Shift: event.shiftKey }
  return [...Object.entries(held).flatMap(([name, isHeld]) => (isHeld ? name : [])), namesOf(event)[0]].join('+')
}

export function matchesKey(event: KeyboardEvent, accelerator: string): boolean {
  const parts = accelerator.split('+')
  return (
    namesOf(event).includes(parts.at(-1) ?? '') &&
    parts.includes('Ctrl') === event.ctrlKey &&
    parts.includes('Alt') === event.altKey &&
    parts.includes('Shift') === event.shiftKey &&
    parts.includes('Cmd') === event.metaKey
  )
}

/** The command's key as people read it: one that works in this host. */
export function keyHint(id: CommandId): string | undefined {
  const systemKey = COMMANDS[id].systemKeys?.[isMac ? 'mac' : 'other']
  const keys = [...bindings().keys[id], ...(systemKey ? [systemKey] : [])]
  const key = !desktop && KEPT_BY_BROWSERS.test(keys[0] ?? '') ? (keys[1] ?? keys[0]) : keys[0]
  return isMac
    ? key
        ?.split('+')
        .map((part) => MAC_SYMBOLS[part] ?? part)
        .join('')
    : key
}

/** A command's title with its key, if it has one. */
export function useTooltip(id: CommandId, title: string = COMMANDS[id].title): string {
  useBindings()
  const key = keyHint(id)
  return key ? `${title} (${key})` : title
}
