import { z } from 'zod'
import type { AgentAdapter } from '../adapter.ts'
import { pickFlags } from '../flags.ts'
import { claudeAnswers } from './answers.ts'
import { claudeChat } from './chat/chat.ts'
import { configBehind, mcpTools, obstacleIn } from './config.ts'
import { hidesBox, showsDraft, showsPicker } from './draft.ts'
import { flagRules } from './flags.ts'
import { forkClaude } from './fork.ts'
import { claudeHistory } from './history.ts'
import type { PermissionReport, SessionReport } from './hooks.ts'
import { pluginFlags, writeCommandHooks } from './plugins.ts'
import { claudeSleep } from './sleep.ts'
import { claudeTitles } from './titles.ts'
import { findTranscript } from './transcripts.ts'
import { claudeUsage } from './usage.ts'

const sessionReport: z.ZodType<SessionReport> = z.object({
  event: z.object({
    session_id: z.string(),
    hook_event_name: z.string(),
    cwd: z.string().optional(),
    transcript_path: z.string().optional(),
    agent_id: z.string().optional(),
    session_title: z.string().optional(),
  }),
  pid: z.int(),
  entrypoint: z.string().optional(),
})

const permissionReport: z.ZodType<PermissionReport> = z.object({
  asks: z.object({ key: z.string(), call: z.unknown(), waits: z.boolean() }),
  pid: z.int(),
  entrypoint: z.string().optional(),
})

/** Hooks say which conversation is shown, and OSC 7501 gives the state. */
export const claude: AgentAdapter = {
  command: 'claude',
  installCommand: 'npm install -g @anthropic-ai/claude-code',
  testedVersion: '2.1.358',
  configVariables: ['CLAUDE_CONFIG_DIR'],
  variables: /^(ANTHROPIC_|CLAUDE_CODE_(USE_|OAUTH_)|AWS_PROFILE$)/,
  flagRules,
  argv: ({ args, resumeId }, flags) => [...flags, ...(resumeId === undefined ? [] : ['--resume', resumeId]), ...args],

  titles: claudeTitles,
  history: claudeHistory,
  chat: claudeChat,
  usage: claudeUsage,
  answers: claudeAnswers,
  fork: forkClaude,
  sleep: claudeSleep,
  screen: {
    showsDraft,
    hidesBox,
    restoresStash: true,
    showsPicker,
    startupDialog: /Enter to confirm|Press Enter to continue|Choose the text style|Select login method/i,
    menuFooter: /\besc to (cancel|close|decline|exit|go back)\b/i,
  },
  identity: {
    trial: ['plugin', 'list'],
    statusApp: 'claude-code',
    obstacleIn,
    whySilent: 'Its hooks may be switched off (disableAllHooks), or it may be too old.',
    findSaved: findTranscript,
    resumeIn: () => [],
    renewFiles: writeCommandHooks,

    integrate(request) {
      const { args } = request
      const hookless = pickFlags(args, flagRules, ['--bare', '--safe-mode'])[0]
      const tools = mcpTools(request)
      return {
        flags: [...pluginFlags(request), ...tools.flags],
        getsToolsLate: tools.flags.length > 0,
        // The agent view moves a conversation into a daemon that all panes share, under a new id.
        env: { CLAUDE_CODE_DISABLE_AGENT_VIEW: '1', ...tools.env },
        whyUntracked: hookless && `${hookless} switches off the hooks that say which conversation this is.`,
      }
    },

    readReport(payload, env) {
      const { data: asked } = permissionReport.safeParse(payload)
      if (asked) {
        const { waits, ...request } = asked.asks
        const announces = waits ? { ...request, courier: 'hook' as const } : { ...request, isSubAgents: true }
        return { pid: asked.pid, headless: asked.entrypoint !== 'cli', announces }
      }
      const { data } = sessionReport.safeParse(payload)
      if (!data || data.event.agent_id !== undefined) return undefined
      const { event, pid, entrypoint } = data
      return {
        pid,
        headless: entrypoint !== 'cli',
        shown: { sessionId: event.session_id, cwd: event.cwd },
        isPrompted: event.hook_event_name === 'UserPromptSubmit',
        config: configBehind(event.transcript_path, env),
        canRetitle: { at: event.hook_event_name === 'SessionStart' ? 'start' : 'prompt', title: event.session_title },
      }
    },
  },
}
