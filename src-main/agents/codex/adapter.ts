import type { AgentAdapter } from '../adapter.ts'
import { groupArguments, pickFlags } from '../flags.ts'
import { codexAnswers } from './answers.ts'
import { codexChat } from './chat/chat.ts'
import { showsDraft } from './draft.ts'
import { flagRules } from './flags.ts'
import { forkCodex } from './fork.ts'
import { codexHistory } from './history.ts'
import { hookSettings, readReport, writeHook } from './hooks.ts'
import { mcpTools } from './mcp-tools.ts'
import { readRollout } from './rollouts.ts'
import { codexSleep } from './sleep.ts'
import { codexTitles } from './titles.ts'
import { lastTurnError } from './turn-error.ts'
import { codexUsage } from './usage.ts'

/** Codex cuts the id in its title to 29 characters, which still leaves 40 random bits after the timestamp. */
const THREAD_IN_TITLE = /^([0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{5,12})(\.\.\.)?(?: \| (.*)|$)/

/**
 * The terminal title says which conversation is shown, and OSC 7501 gives the state. Both come through the pane's
 * own PTY, so no other process can be mistaken for it. Hooks tell only of what it asks.
 */
export const codex: AgentAdapter = {
  command: 'codex',
  installCommand: 'npm install -g @openai/codex',
  testedVersion: '0.177.3',
  configVariables: ['CODEX_HOME'],
  variables: /^(OPENAI_|AZURE_OPENAI_|CODEX_API_KEY$)/,
  flagRules,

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

  titles: codexTitles,
  history: codexHistory,
  chat: codexChat,
  usage: codexUsage,
  answers: codexAnswers,
  fork: forkCodex,
  sleep: codexSleep,
  screen: {
    showsDraft,
    startupDialog: /Press enter to (continue|confirm)|enter continue/i,
    menuFooter: /\besc (to )?(back|cancel|dismiss|exit|go back)\b/i,
  },
  identity: {
    trial: ['features', 'list'],
    statusApp: 'codex',
    whySilent: 'Its terminal title may have been changed (tui.terminal_title), or it may be too old.',
    readTurnError: lastTurnError,
    readReport,
    renewFiles: writeHook,
    findSaved: readRollout,
    resumeIn: (folder) => ['--cd', folder],

    integrate(request) {
      const { args } = request
      // The shared daemon would run this pane's commands with another pane's environment, and outlive the pane.
      const embedded = pickFlags(args, flagRules, ['--no-daemon', '--remote'])[0] ? [] : ['--no-daemon']
      const tools = mcpTools(request)
      // Its hooks would run wherever its server does.
      const hooks = pickFlags(args, flagRules, ['--remote', '--cloud'])[0] ? [] : hookSettings(request)
      const settings = ['tui.terminal_title=["thread-id","thread-name"]', ...hooks]
      const flags = [...embedded, ...settings.flatMap((setting) => ['-c', setting]), ...tools.flags]
      // It gives a server one second to start, and then begins the turn without it.
      return { flags, env: tools.env, getsToolsLate: tools.flags.length > 0 }
    },

    readTitle(title) {
      const [, sessionId, cut, drawnTitle = ''] = THREAD_IN_TITLE.exec(title) ?? []
      return sessionId === undefined ? undefined : { shown: { sessionId, partial: cut !== undefined }, drawnTitle }
    },
  },
}
