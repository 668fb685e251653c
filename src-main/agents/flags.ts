export interface FlagRules {
  /** Flags with no value. Any other is taken to have one, unless a flag follows it. */
  switches: string[]
  /** Flags that take every word up to the next flag. */
  lists: string[]
  /** Flags that choose a conversation, and so apply to the first launch only. */
  chooses: string[]
  /** Other flags for the first launch only: they name or prompt a conversation, or give it a file or a worktree. */
  once: string[]
  /** Flags that choose the folder to work in, which a resumed conversation has already. */
  folder: string[]
  /** Whether a bare word is that folder. For most agents it is the first prompt. */
  wordIsFolder: boolean
  /** Flags that add up when they are given twice. */
  repeatable: string[]
  /** Each flag, with the others that would clash with it or win over it. */
  overrules: Partial<Record<string, string[]>>
  /** Flags with which it opens no conversation in the terminal, beyond those for help and the version. */
  headless: string[]
  /** Matches a first bare word that is a subcommand with no conversation in the terminal. */
  subcommand: RegExp
}

export interface Argument {
  /** Undefined for a bare word. */
  flag?: string
  words: string[]
}

function flagIn(word: string): string | undefined {
  return /^(--?[a-z][\w.-]*)(=|$)/i.exec(word)?.[1]
}

/** Groups each flag with its values, up to a `--`. */
export function groupArguments(args: string[], rules: FlagRules): Argument[] {
  const groups: Argument[] = []
  let room = 0
  for (const word of args) {
    if (word === '--') break
    const flag = flagIn(word)
    if (flag === undefined && room > 0) {
      groups.at(-1)?.words.push(word)
      room--
      continue
    }
    groups.push({ flag, words: [word] })
    if (flag !== word || rules.switches.includes(word)) room = 0
    else room = rules.lists.includes(word) ? Infinity : 1
  }
  return groups
}

/** The arguments to start the agent with again: its settings, without the first prompt or choice of conversation. */
export function reusableArguments(args: string[], rules: FlagRules): string[] {
  return groupArguments(args, rules)
    .filter(({ flag }) => (flag === undefined ? rules.wordIsFolder : ![...rules.chooses, ...rules.once].includes(flag)))
    .flatMap(({ words }) => words)
}

/** `undefined` stands for bare words. */
export function withoutFlags(args: string[], rules: FlagRules, unwanted: (string | undefined)[]): string[] {
  const groups = groupArguments(args, rules)
  const afterFlags = args.slice(groups.flatMap(({ words }) => words).length)
  return [...groups.flatMap(({ flag, words }) => (unwanted.includes(flag) ? [] : words)), ...afterFlags]
}

export function withoutFolder(args: string[], rules: FlagRules): string[] {
  return withoutFlags(args, rules, rules.wordIsFolder ? [undefined, ...rules.folder] : rules.folder)
}

/** With this value for the first of these flags, in place of any of them. No value leaves the arguments as they are. */
export function withFlag(args: string[], rules: FlagRules, flags: string[], value: string | undefined): string[] {
  return value === undefined ? args : [`${flags[0]}=${value}`, ...withoutFlags(args, rules, flags)]
}

export function valueIn({ flag = '', words }: Argument): string | undefined {
  return words[0] === flag ? words[1] : words[0]?.slice(flag.length + 1)
}

/** Of the last of these flags. */
export function flagValue(args: string[], rules: FlagRules, wanted: string[]): string | undefined {
  const found = groupArguments(args, rules).findLast(({ flag = '' }) => wanted.includes(flag))
  return found && valueIn(found)
}

/** The wanted flags, with their values. */
export function pickFlags(args: string[], rules: FlagRules, wanted: string[]): string[] {
  return groupArguments(args, rules).flatMap(({ flag = '', words }) => (wanted.includes(flag) ? words : []))
}

/** Whether these arguments start the agent's own terminal UI. */
export function opensConversation(args: string[], rules: FlagRules): boolean {
  const unbundled = (word: string): string[] => {
    const letters = /^-[a-z]{2,}$/i.test(word) ? Array.from(word.slice(1), (letter) => `-${letter}`) : []
    return letters.length > 0 && letters.every((flag) => rules.switches.includes(flag)) ? letters : [word]
  }
  const groups = groupArguments(args.flatMap(unbundled), rules)
  const headless = ['--help', '-h', '--version', '-v', '-V', ...rules.headless]
  const word = groups.find(({ flag }) => flag === undefined)?.words[0] ?? ''
  return !rules.subcommand.test(word) && !groups.some(({ flag = '' }) => headless.includes(flag))
}

/**
 * A default gives way to the same flag among the pane's own arguments, since Codex refuses to have one twice, and to one
 * that overrules it. One that chooses a conversation, such as `--continue`, gives way to any other choice.
 */
export function withDefaults(defaults: string[], args: string[], rules: FlagRules, isResume: boolean): string[] {
  const own = groupArguments(args, rules).flatMap(({ flag = '' }) => [flag, ...(rules.overrules[flag] ?? [])])
  const hasChosen = isResume || own.some((flag) => rules.chooses.includes(flag))
  return [
    ...groupArguments(hasChosen ? reusableArguments(defaults, rules) : defaults, rules)
      .filter(({ flag }) => flag === undefined || !own.includes(flag) || rules.repeatable.includes(flag))
      .flatMap(({ words }) => words),
    ...args,
  ]
}
