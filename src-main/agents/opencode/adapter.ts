import { z } from 'zod'
import { TURN_OUTCOMES } from '../../../src-shared/contract/choices.ts'
import type { AgentAdapter, Integration } from '../adapter.ts'
import { pickFlags } from '../flags.ts'
import { opencodeAnswers } from './answers.ts'
import { opencodeChat } from './chat/chat.ts'
import { mcpVariables, obstacleIn } from './config.ts'
import { findSession } from './database.ts'
import { hidesBox, showsDraft, showsLoading } from './draft.ts'
import { flagRules } from './flags.ts'
import { forkOpenCode } from './fork.ts'
import { opencodeHistory } from './history.ts'
import { opencodeSleep } from './sleep.ts'
import { opencodeTitles } from './titles.ts'
import { writeTuiConfig } from './tui-config.ts'
import { opencodeUsage } from './usage.ts'

const pluginReport = z.object({
  pid: z.int(),
  sessionId: z.string().optional(),
  isNew: z.boolean().optional(),
  state: z.enum(['idle', 'working', 'blocked']),
  ended: z.object({ outcome: z.enum(TURN_OUTCOMES), error: z.string().optional() }).optional(),
  menuOpen: z.boolean(),
  request: z.object({ key: z.string(), call: z.unknown() }).optional(),
  drawnTitle: z.string().optional(),
  typed: z.object({ sessionId: z.string(), title: z.string() }).optional(),
})
export type PluginReport = z.infer<typeof pluginReport>

/** A plugin in its terminal UI says which conversation is shown, and in what state. */
export const opencode: AgentAdapter = {
  command: 'opencode',
  installCommand: 'npm install -g opencode-ai',
  testedVersion: '1.19.5',
  configVariables: [
    'OPENCODE_CONFIG',
    'OPENCODE_CONFIG_DIR',
    'OPENCODE_TUI_CONFIG',
    'OPENCODE_DB',
    'XDG_CONFIG_HOME',
    'XDG_DATA_HOME',
  ],
  variables: /^(ANTHROPIC_|OPENAI_|OPENCODE_CONFIG_CONTENT$)|_API_KEY$/,
  flagRules,
  argv: ({ args, resumeId }) => [...(resumeId === undefined ? [] : ['--session', resumeId]), ...args],

  titles: opencodeTitles,
  history: opencodeHistory,
  chat: opencodeChat,
  usage: opencodeUsage,
  answers: opencodeAnswers,
  fork: forkOpenCode,
  sleep: opencodeSleep,
  screen: { showsDraft, hidesBox, showsLoading },
  identity: {
    obstacleIn,
    whySilent: 'Its "callsign" plugin may be switched off, or it may be too old to load one.',
    findSaved: findSession,

    integrate({ args, resumeId, cwd, env, folder, mcp }): Integration {
      const tools = mcpVariables(mcp, env)
      const pluginless = pickFlags(args, flagRules, ['--pure', '--mini'])[0]
      if (pluginless) {
        return {
          flags: [],
          env: tools,
          whyUntracked: `${pluginless} leaves out the plugin that says which conversation this is.`,
        }
      }
      const resumes = resumeId ?? pickFlags(args, flagRules, ['--session', '-s', '--continue', '-c'])[0]
      const OPENCODE_TUI_CONFIG = writeTuiConfig(folder, cwd, env['OPENCODE_TUI_CONFIG'])
      return { flags: [], env: { ...tools, OPENCODE_TUI_CONFIG, CALLSIGN_RESUMING: resumes === undefined ? '' : '1' } }
    },

    readReport(payload) {
      const { data } = pluginReport.safeParse(payload)
      if (!data) return undefined
      const { sessionId, isNew, request, ...report } = data
      const allAnnounced = request ? [{ ...request, courier: 'plugin' as const }] : []
      return { ...report, allAnnounced, headless: false, shown: { sessionId, isNew } }
    },
  },
}
