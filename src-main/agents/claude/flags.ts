import type { FlagRules } from '../flags.ts'

// prettier-ignore
export const flagRules: FlagRules = {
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
  chooses: ['--continue', '-c', '--from-pr', '--resume', '-r', '--session-id', '--teleport'],
  once: [
    '--background', '--bg', '--cloud', '--file', '--fork-session', '--name', '-n', '--print', '-p', '--tmux',
    '--worktree', '-w',
  ],
  folder: [],
  wordIsFolder: false,
  repeatable: [
    '--add-dir', '--allowedTools', '--allowed-tools', '--disallowedTools', '--disallowed-tools', '--mcp-config',
    '--plugin-dir',
  ],
  overrules: { '--permission-mode': ['--dangerously-skip-permissions'] },
  headless: ['--background', '--bg', '--cloud', '--desktop', '--print', '-p', '--tmux'],
  // Some are hidden and each version adds more, so any word that could be one is taken for one.
  subcommand: /^[a-z][a-z-]*$/,
}
