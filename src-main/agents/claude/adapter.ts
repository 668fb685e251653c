import { join } from 'node:path'
import { z } from 'zod'
import { embeddedBundle } from '../../system/bundles.ts'
import { writePrivateFile } from '../../system/files.ts'
import { pathForShell } from '../../system/platform/shells.ts'
import { forAgent } from '../../system/runtime-copy.ts'
import { writeShim } from '../../system/write-shim.ts'
import type { AgentAdapter, LaunchRequest } from '../adapter.ts'
import { pickFlags } from '../flags.ts'
import { claudeAnswers } from './answers.ts'
import { claudeChat } from './chat/chat.ts'
import { configBehind, mcpTools, obstacleIn } from './config.ts'
import { showsDraft, showsPicker } from './draft.ts'
import { flagRules } from './flags.ts'
import { forkClaude } from './fork.ts'
import { claudeHistory } from './history.ts'
import { claudeSleep } from './sleep.ts'
import { claudeTitles } from './titles.ts'
import { findTranscript } from './transcripts.ts'
import { claudeUsage, writeUsageMod } from './usage.ts'

const hookReport = z.object({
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
export type HookReport = z.infer<typeof hookReport>

const permissionReport = z.object({
  asks: z.object({ key: z.string(), call: z.unknown(), waits: z.boolean() }),
  pid: z.int(),
  entrypoint: z.string().optional(),
})
export type PermissionReport = z.infer<typeof permissionReport>

/** The second waits for as long as a dialog may, which is nearly as long as a timer can. */
const TIMEOUT_SECONDS = { hook: 10, 'permission-hook': 2_000_000 }

/** Hooks come as a plugin because only the last `--settings` counts, and that one is the user's. */
function writePlugin({ home, folder }: Pick<LaunchRequest, 'home' | 'folder'>): string {
  const plugin = join(folder, 'plugin')
  const handlersFor = (name: keyof typeof TIMEOUT_SECONDS): object[] => {
    const command = pathForShell(process.platform, writeShim(folder, name, forAgent(home, embeddedBundle(name))))
    return [{ hooks: [{ type: 'command', command, timeout: TIMEOUT_SECONDS[name] }] }]
  }
  const handlers = handlersFor('hook')
  const hooks = {
    SessionStart: handlers,
    UserPromptSubmit: handlers,
    PermissionRequest: handlersFor('permission-hook'),
  }
  const manifest = { name: 'callsign', description: 'Tells Callsign which conversation this pane shows' }
  writePrivateFile(join(plugin, '.claude-plugin', 'plugin.json'), JSON.stringify(manifest))
  writePrivateFile(join(plugin, 'hooks', 'hooks.json'), JSON.stringify({ hooks }))
  return plugin
}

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
    renewFiles: writePlugin,

    integrate(request) {
      const { args } = request
      const hookless = pickFlags(args, flagRules, ['--bare', '--safe-mode'])[0]
      const tools = mcpTools(request)
      return {
        flags: [
          `--plugin-dir=${writePlugin(request)}`,
          `--plugin-dir=${writeUsageMod(request.folder)}`,
          ...tools.flags,
        ],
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
      const { data } = hookReport.safeParse(payload)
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
