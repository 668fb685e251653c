import { z } from 'zod'
import type { AgentAdapter, Integration } from '../adapter.ts'
import { firstFlagOf, type FlagRules } from '../flags.ts'
import { findSession } from './database.ts'
import { writeTuiConfig } from './tui-config.ts'

const pluginReport = z.object({
  pid: z.int(),
  sessionId: z.string().optional(),
  state: z.enum(['idle', 'working', 'blocked']),
})
export type PluginReport = z.infer<typeof pluginReport>

const flagRules: FlagRules = {
  switches: ['--auto', '--continue', '-c', '--fork', '--mdns', '--mini', '--no-replay', '--print-logs', '--pure'],
  lists: ['--cors'],
  once: ['--continue', '-c', '--fork', '--prompt', '--session', '-s'],
  // The word is the project's folder.
  keepsWords: true,
}

/** A plugin in its terminal UI says which conversation is shown, and in what state. */
export const opencode: AgentAdapter = {
  command: 'opencode',
  installCommand: 'npm install -g opencode-ai',
  configVariables: [
    'OPENCODE_CONFIG',
    'OPENCODE_CONFIG_DIR',
    'OPENCODE_TUI_CONFIG',
    'OPENCODE_DB',
    'XDG_CONFIG_HOME',
    'XDG_DATA_HOME',
  ],
  flagRules,
  whySilent: 'Its "callsign" plugin may be switched off, or it may be too old to load one.',

  integrate({ args, resumeId, cwd, env, folder }): Integration {
    const pluginless = firstFlagOf(args, flagRules, ['--pure', '--mini'])
    if (pluginless) {
      return {
        flags: [],
        env: {},
        noProof: `${pluginless} leaves out the plugin that says which conversation this is.`,
      }
    }
    const resumes = resumeId ?? firstFlagOf(args, flagRules, ['--session', '-s', '--continue', '-c'])
    const OPENCODE_TUI_CONFIG = writeTuiConfig(folder, cwd, env['OPENCODE_TUI_CONFIG'])
    return { flags: [], env: { OPENCODE_TUI_CONFIG, CALLSIGN_RESUMING: resumes === undefined ? '' : '1' } }
  },

  argv: ({ args, resumeId }) => [...(resumeId === undefined ? [] : ['--session', resumeId]), ...args],

  readReport(payload) {
    const { data } = pluginReport.safeParse(payload)
    return data && { pid: data.pid, headless: false, shown: { sessionId: data.sessionId }, state: data.state }
  },

  findSaved: findSession,
}
