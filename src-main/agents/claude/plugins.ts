import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { embeddedBundle } from '../../system/bundles.ts'
import { writePrivateFile } from '../../system/files.ts'
import { pathForShell } from '../../system/platform/shells.ts'
import { forAgent } from '../../system/runtime-copy.ts'
import { writeShim } from '../../system/write-shim.ts'
import type { LaunchRequest } from '../adapter.ts'
import { COMMANDS_PLUGIN, TIMEOUT_SECONDS, type HookCommand } from './hooks.ts'

type Place = Pick<LaunchRequest, 'home' | 'folder'>

/** Each is a plugin of its own, so that whatever refuses one leaves the rest alone. */
const MODS = {
  usage: "Tells Callsign this conversation's context and cost",
  hooks: "Does the work of Callsign's hooks without starting a process",
}

function writePlugin(plugin: string, manifest: { name: string; description: string }, hooks: object): string {
  writePrivateFile(join(plugin, '.claude-plugin', 'plugin.json'), JSON.stringify(manifest))
  writePrivateFile(join(plugin, 'hooks', 'hooks.json'), JSON.stringify(hooks))
  return plugin
}

/** Hooks come as a plugin because only the last `--settings` counts, and that one is the user's. */
export function writeCommandHooks({ home, folder }: Place): string {
  const handlersFor = (name: HookCommand): object[] => {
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
  return writePlugin(join(folder, COMMANDS_PLUGIN), manifest, { hooks })
}

function writeMod(folder: string, name: keyof typeof MODS): string {
  const plugin = join(folder, name)
  writePrivateFile(join(plugin, 'hooks', 'mod.js'), readFileSync(embeddedBundle(`${name}-mod`), 'utf8'))
  const manifest = { name: `callsign-${name}`, description: MODS[name] }
  return writePlugin(plugin, manifest, { hooks: {}, modules: ['./mod.js'] })
}

export function pluginFlags(place: Place): string[] {
  const plugins = [writeCommandHooks(place), writeMod(place.folder, 'usage')]
  // A mod can reach a Unix socket, and on Windows the core has a pipe. It serves only if it is the first.
  if (process.platform !== 'win32') plugins.unshift(writeMod(place.folder, 'hooks'))
  return plugins.map((plugin) => `--plugin-dir=${plugin}`)
}
