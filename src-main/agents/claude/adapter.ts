import { join } from 'node:path'
import { z } from 'zod'
import { BUNDLES } from '../../bundles.ts'
import { writePrivateFile } from '../../files.ts'
import { quoteForShell, writeShim } from '../../terminals/shims.ts'
import type { AgentAdapter } from '../adapter.ts'
import { firstFlagOf, type FlagRules } from '../flags.ts'
import { findTranscript } from './transcripts.ts'

const hookReport = z.object({
  sessionId: z.string(),
  subAgent: z.boolean(),
  pid: z.int(),
  entrypoint: z.string().optional(),
})
export type HookReport = z.infer<typeof hookReport>

const HOOK_TIMEOUT_SECONDS = 10

// prettier-ignore
const flagRules: FlagRules = {
  switches: [
    '--allow-account-switch', '--allow-dangerously-skip-permissions', '--ax-screen-reader', '--background', '--bare',
    '--bg', '--brief', '--chrome', '--continue', '-c', '--dangerously-skip-permissions', '--desktop',
    '--disable-slash-commands', '--exclude-dynamic-system-prompt-sections', '--fork-session',
    '--forward-subagent-text', '--ide', '--include-hook-events', '--include-partial-messages', '--no-chrome',
    '--no-session-persistence', '--print', '-p', '--replay-user-messages', '--restricted', '--safe-mode',
    '--strict-mcp-config', '--tmux', '--verbose',
  ],
  lists: [
    '--add-dir', '--allowedTools', '--allowed-tools', '--betas', '--disallowedTools', '--disallowed-tools', '--file',
    '--mcp-config', '--tools',
  ],
  once: [
    '--background', '--bg', '--cloud', '--continue', '-c', '--file', '--fork-session', '--from-pr', '--name', '-n',
    '--print', '-p', '--resume', '-r', '--session-id', '--teleport', '--tmux', '--worktree', '-w',
  ],
  keepsWords: false,
}

/** Hooks come as a plugin because only the last `--settings` counts, and that one is the user's. */
function writePlugin(folder: string): string {
  const plugin = join(folder, 'plugin')
  const command = quoteForShell(writeShim(folder, 'hook', BUNDLES.hook))
  const handlers = [{ hooks: [{ type: 'command', command, timeout: HOOK_TIMEOUT_SECONDS }] }]
  const hooks = { SessionStart: handlers, UserPromptSubmit: handlers }
  const manifest = { name: 'callsign', description: 'Tells Callsign which conversation this pane shows' }
  writePrivateFile(join(plugin, '.claude-plugin', 'plugin.json'), JSON.stringify(manifest))
  writePrivateFile(join(plugin, 'hooks', 'hooks.json'), JSON.stringify({ hooks }))
  return plugin
}

/** Hooks say which conversation is shown, and OSC 7501 gives the state. */
export const claude: AgentAdapter = {
  command: 'claude',
  installCommand: 'npm install -g @anthropic-ai/claude-code',
  configVariables: ['CLAUDE_CONFIG_DIR'],
  flagRules,
  statusApp: 'claude-code',
  startupDialog: /Enter to confirm|Press Enter to continue|Choose the text style|Select login method/i,
  whySilent: 'Its hooks may be switched off (disableAllHooks), or it may be too old.',

  integrate({ args, folder }) {
    const hookless = firstFlagOf(args, flagRules, ['--bare', '--safe-mode'])
    return {
      flags: [`--plugin-dir=${writePlugin(folder)}`],
      // The agent view moves a conversation into a daemon that all panes share, under a new id.
      env: { CLAUDE_CODE_DISABLE_AGENT_VIEW: '1' },
      noProof: hookless && `${hookless} switches off the hooks that say which conversation this is.`,
    }
  },

  argv: ({ args, resumeId }, flags) => [...flags, ...(resumeId === undefined ? [] : ['--resume', resumeId]), ...args],

  readReport(payload) {
    const { data } = hookReport.safeParse(payload)
    if (!data || data.subAgent) return undefined
    return { pid: data.pid, headless: data.entrypoint !== 'cli', shown: { sessionId: data.sessionId } }
  },

  findSaved: findTranscript,
}
