import { existsSync } from 'node:fs'
import { basename, dirname, join, resolve } from 'node:path'
import type { Environment } from '../../system/environment.ts'
import { readJsonc, writePrivateFile } from '../../system/files.ts'
import type { AgentReport, LaunchRequest } from '../adapter.ts'
import { pickFlags } from '../flags.ts'
import { MCP_NAME, type McpLaunch } from '../mcp-launch.ts'
import { flagRules } from './flags.ts'
import { claudeFolder } from './transcripts.ts'

const MANAGED_FOLDERS: Partial<Record<NodeJS.Platform, string>> = {
  darwin: '/Library/Application Support/ClaudeCode',
  win32: 'C:\\Program Files\\ClaudeCode',
}
const managedFolder = MANAGED_FOLDERS[process.platform] ?? '/etc/claude-code'

/** None where the user has asked for their own servers only, or an organisation has, in which case it would not start. */
export function mcpFlags({ mcp, args, folder }: Pick<LaunchRequest, 'mcp' | 'args' | 'folder'>): string[] {
  const isStrict = pickFlags(args, flagRules, ['--strict-mcp-config']).length > 0
  if (!mcp || isStrict || existsSync(join(managedFolder, 'managed-mcp.json'))) return []
  const path = join(folder, 'mcp.json')
  // Without `alwaysLoad` the model would have to search for the tools before it knew of any.
  const server = { command: mcp.command, args: mcp.args, env: mcp.env, alwaysLoad: true }
  writePrivateFile(path, JSON.stringify({ mcpServers: { [MCP_NAME]: server } }))
  // With "=", or the flag would take a prompt that follows it for another file.
  return [`--mcp-config=${path}`]
}

/** After two minutes Claude Code would put a call in the background and end its turn, as a lead in the middle of `wait`. */
export function longCalls({ limitSeconds }: McpLaunch, env: Environment): Environment {
  const key = 'CLAUDE_CODE_MCP_AUTO_BACKGROUND_MS'
  return { [key]: env[key] ?? String(limitSeconds * 1000) }
}

/**
 * The config folder that a transcript lies in, which a wrapper may have made another than the launch's. A hook's own
 * variables do not say, since Claude Code can be set to hide them.
 */
export function configBehind(transcript: string | undefined, env: Environment): AgentReport['config'] {
  const projects = transcript && resolve(transcript, '..', '..')
  // `--resume` also takes the path of a transcript that lies anywhere.
  if (!projects || basename(projects) !== 'projects') return undefined
  const folder = dirname(projects)
  if (folder === claudeFolder(env)) return { CLAUDE_CONFIG_DIR: env['CLAUDE_CONFIG_DIR'] ?? null }
  return { CLAUDE_CONFIG_DIR: folder === claudeFolder({ ...env, CLAUDE_CONFIG_DIR: '' }) ? null : folder }
}

export function obstacleIn(env: Environment): string | undefined {
  const files = [join(managedFolder, 'managed-settings.json'), join(claudeFolder(env), 'settings.json')]
  const file = files.find((path) => readJsonc(path)['disableAllHooks'] === true)
  return file && `disableAllHooks in ${file} switches off the hooks that say which conversation it shows.`
}
