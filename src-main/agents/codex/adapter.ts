import type { AgentAdapter } from '../adapter.ts'
import { pickFlags, groupArguments } from '../flags.ts'
import { flagRules } from './flags.ts'
import { codexNaming } from './naming.ts'
import { codexHistory } from './store.ts'
import { readRollout } from './rollouts.ts'

/** Codex cuts the id in its title to 29 characters, which still leaves 40 random bits after the timestamp. */
const THREAD_IN_TITLE = /^([0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{5,12})(\.\.\.)?(?: \| (.*)|$)/

/**
 * The terminal title says which conversation is shown, and OSC 7501 gives the state. Both come through the pane's
 * own PTY, so no other process can be mistaken for it, and there are no hooks for the user to review.
 */
export const codex: AgentAdapter = {
  command: 'codex',
  installCommand: 'npm install -g @openai/codex',
  configVariables: ['CODEX_HOME'],
  flagRules,
  naming: codexNaming,
  history: codexHistory,
  statusApp: 'codex',
  startupDialog: /Press enter to (continue|confirm)|enter continue/i,
  menuFooter: /\besc (to )?(back|cancel|dismiss|exit|go back)\b/i,
  whySilent: 'Its terminal title may have been changed (tui.terminal_title), or it may be too old.',

  integrate({ args }) {
    // The shared daemon would run this pane's commands with another pane's environment, and outlive the pane.
    const embedded = pickFlags(args, flagRules, ['--no-daemon', '--remote'])[0] ? [] : ['--no-daemon']
    return { flags: [...embedded, '-c', 'tui.terminal_title=["thread-id","thread-name"]'], env: {} }
  },

  argv({ args, resumeId }, flags) {
    if (resumeId !== undefined) return ['resume', resumeId, ...flags, ...args]
    // Flags after a subcommand replace those before it, so ours go after it too.
    const groups = groupArguments(args, flagRules)
    const firstWord = groups.find(({ flag }) => flag === undefined)
    const subcommand = firstWord?.words[0] ?? ''
    if (!firstWord || !['resume', 'fork'].includes(subcommand)) return [...flags, ...args]
    const at = groups.slice(0, groups.indexOf(firstWord)).flatMap(({ words }) => words).length
    return [subcommand, ...flags, ...args.toSpliced(at, 1)]
  },

  readTitle(title) {
    const [, sessionId, cut, drawnTitle = ''] = THREAD_IN_TITLE.exec(title) ?? []
    return sessionId === undefined ? undefined : { shown: { sessionId, partial: cut !== undefined }, drawnTitle }
  },

  findSaved: readRollout,
}
