import { COMMAND_IDS, COMMANDS, isCommandId, keysOf, type CommandId } from './commands.ts'

const MODIFIERS = ['Ctrl', 'Alt', 'Cmd', 'Shift']
const ALIASES: Record<string, string> = {
  control: 'Ctrl',
  option: 'Alt',
  command: 'Cmd',
  meta: 'Cmd',
  super: 'Cmd',
  esc: 'Escape',
}
const NAMED_KEYS =
  'Left Right Up Down Home End PageUp PageDown Enter Tab Escape Backspace Delete Insert Space Plus'.split(' ')

export interface Bindings {
  keys: Record<CommandId, string[]>
  problems: { command?: CommandId; text: string; isIntended?: boolean }[]
}

/** In the one spelling that keys are compared in. Undefined for what is no key, or would only type a character. */
export function normalizeKey(written: string): string | undefined {
  const parts = written.split('+').map((part) => {
    const lower = part.trim().toLowerCase()
    const known = [...MODIFIERS, ...NAMED_KEYS].find((name) => name.toLowerCase() === lower)
    return known ?? (Object.hasOwn(ALIASES, lower) ? (ALIASES[lower] ?? '') : lower.toUpperCase())
  })
  const key = parts.pop() ?? ''
  const isFunctionKey = /^F([1-9]|1\d|2[0-4])$/.test(key)
  if (!isFunctionKey && !NAMED_KEYS.includes(key) && !/^[!-~]$/.test(key)) return undefined
  if (parts.some((part) => !MODIFIERS.includes(part))) return undefined
  if (!isFunctionKey && parts.every((part) => part === 'Shift')) return undefined
  return [...MODIFIERS.filter((modifier) => parts.includes(modifier)), key].join('+')
}

export function belongsToTerminal(key: string): boolean {
  return /^((Ctrl\+|Alt\+)+[A-Z]|Ctrl\+([[\]\\]|Space|Shift\+V)|Alt\+(Backspace|Enter)|Cmd\+V)$/.test(key)
}

/** The defaults under the user's own keys. Of two commands on one key the user's wins, and then the first. */
export function resolveBindings(own: Record<string, string[]>, isMac: boolean): Bindings {
  const problems: Bindings['problems'] = Object.keys(own)
    .filter((id) => !isCommandId(id))
    .map((id) => ({ text: `There is no command "${id}".` }))
  const owners = new Map<string, CommandId>()
  // A browser has no such command, so there a report would name one that the user cannot find.
  const givesWay = (command: CommandId): boolean => COMMANDS[command].isDesktopOnly === true && !(command in own)
  const keysFor = (command: CommandId): string[] =>
    (own[command] ?? keysOf(command, isMac)).flatMap((written) => {
      const key = normalizeKey(written)
      const owner = owners.get(key ?? '')
      const report = (text: string): void => void problems.push({ command, text })
      if (key === undefined) report(`"${written}" is not a key with Ctrl, Alt or Cmd, or a function key.`)
      else if (owner && owner !== command) {
        if (!givesWay(command)) report(`${key} runs ${COMMANDS[owner].title}, and not ${COMMANDS[command].title}.`)
      } else if (belongsToTerminal(key))
        problems.push({ command, text: `${key} no longer reaches the programs in your panes.`, isIntended: true })
      if (key === undefined || owner) return []
      owners.set(key, command)
      return key
    })
  const ownFirst = COMMAND_IDS.toSorted((one, other) => Number(other in own) - Number(one in own))
  return { keys: Object.fromEntries(ownFirst.map((id) => [id, keysFor(id)])) as Bindings['keys'], problems }
}
