import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { readJsonc, writePrivateFile } from '../../files.ts'
import type { Environment } from '../../terminals/environment.ts'
import type { LaunchRequest } from '../adapter.ts'
import { pickFlags } from '../flags.ts'
import { MCP_NAME } from '../mcp-launch.ts'
import { flagRules } from './flags.ts'
import { claudeFolder } from './transcripts.ts'

const MANAGED_FOLDERS: Partial<Record<NodeJS.Platform, string>> = {
  darwin: '/Library/Application Support/ClaudeCode',
  win32: 'C:\\Program Files\\ClaudeCode',
}
const managedFolder = MANAGED_FOLDERS[process.platform] ?? '/etc/claude-code'

/** None where the user has asked for their own servers only, or an organisation has, in which case it would not start. */
export function mcpFlags({ mcp, args, folder }: LaunchRequest): string[] {
  const isStrict = pickFlags(args, flagRules, ['--strict-mcp-config']).length > 0
  if (!mcp || isStrict || existsSync(join(managedFolder, 'managed-mcp.json'))) return []
  const path = join(folder, 'mcp.json')
  // Without `alwaysLoad` the model would have to search for the tools before it knew of any.
  const server = { command: mcp.command, args: mcp.args, env: mcp.env, alwaysLoad: true }
  writePrivateFile(path, JSON.stringify({ mcpServers: { [MCP_NAME]: server } }))
  // With "=", or the flag would take a prompt that follows it for another file.
  return [`--mcp-config=${path}`]
}

export function obstacleIn(env: Environment): string | undefined {
  const files = [join(managedFolder, 'managed-settings.json'), join(claudeFolder(env), 'settings.json')]
  const file = files.find((path) => readJsonc(path)['disableAllHooks'] === true)
  return file && `disableAllHooks in ${file} switches off the hooks that say which conversation it shows.`
}
