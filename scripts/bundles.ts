/** The entry point of each. They share no chunks, so that each can be started, or copied to an agent, by itself. */
export const NODE_BUNDLES: Record<string, string> = {
  'cli.js': 'src-cli/main.ts',
  'text-width.cjs': 'src-cli/output/text-width.ts',
  'settings-file.js': 'src-main/settings/settings-file.ts',
  'mcp.js': 'src-cli/mcp/server.ts',
  'doctor.js': 'src-main/doctor/main.ts',
  'serve.js': 'src-main/core/serve.ts',
  'screen-worker.js': 'src-host/screens/screen-worker.ts',
  'history-worker.js': 'src-main/core/history-worker.ts',
  'hook.js': 'src-main/agents/claude/embedded/hook.ts',
  'announce.js': 'src-main/agents/embedded/announce.ts',
  'tether.js': 'src-main/system/tether.ts',
  'opencode-plugin.js': 'src-main/agents/opencode/embedded/opencode-plugin.ts',
  'electron-main.js': 'src-main/electron/main.ts',
  // A sandboxed preload cannot be an ES module.
  'preload.cjs': 'src-preload/preload.ts',
}
