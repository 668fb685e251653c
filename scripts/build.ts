import react from '@vitejs/plugin-react'
import { rmSync } from 'node:fs'
import { join } from 'node:path'
import { build, type InlineConfig } from 'vite'

const root = join(import.meta.dirname, '..')
const out = join(root, 'out')

/** Each is one file with no shared chunks, so that it can be started, or copied to an agent, by itself. */
const NODE_BUNDLES: Record<string, string> = {
  'cli.js': 'src-cli/main.ts',
  'mcp.js': 'src-cli/mcp/server.ts',
  'doctor.js': 'src-main/doctor/main.ts',
  'serve.js': 'src-main/serve.ts',
  'screen-worker.js': 'src-main/terminals/screen-worker.ts',
  'history-worker.js': 'src-main/history/worker.ts',
  'hook.js': 'src-main/agents/claude/hook.ts',
  'announce.js': 'src-main/agents/announce.ts',
  'tether.js': 'src-main/agents/tether.ts',
  'opencode-plugin.js': 'src-main/agents/opencode/tui-plugin.ts',
  'electron-main.js': 'src-main/electron/main.ts',
  // A sandboxed preload cannot be an ES module.
  'preload.cjs': 'src-preload/preload.ts',
}

/** Native modules, and what a host supplies. */
const EXTERNAL = ['better-sqlite3', 'node-pty', 'electron', 'solid-js']

function nodeBundle(file: string, entry: string): InlineConfig {
  const format = file.endsWith('.cjs') ? 'cjs' : 'es'
  return {
    root,
    ssr: { noExternal: true, external: EXTERNAL },
    build: {
      ssr: entry,
      target: 'node20',
      outDir: join(out, 'node'),
      emptyOutDir: false,
      rolldownOptions: { external: EXTERNAL, output: { entryFileNames: file, format, codeSplitting: false } },
    },
  }
}

const renderer: InlineConfig = {
  root: join(root, 'src-renderer'),
  plugins: [react()],
  // The content security policy allows no data: URLs.
  build: { outDir: join(out, 'renderer'), emptyOutDir: false, assetsInlineLimit: 0, chunkSizeWarningLimit: 2000 },
}

rmSync(out, { recursive: true, force: true })
const configs = [renderer, ...Object.entries(NODE_BUNDLES).map(([file, entry]) => nodeBundle(file, entry))]
for (const config of configs) await build({ ...config, configFile: false, logLevel: 'warn' })
