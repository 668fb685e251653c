import { join } from 'node:path'
import { z } from 'zod'
import { readJsonc } from '../../../system/files.ts'
import type { AgentChat } from '../../chat.ts'
import { configFolder } from '../../config-folder.ts'
import { mcpTools } from '../config.ts'
import { ClaudeDriver } from './driver.ts'
import { atStart, terminalChoices, withChoices } from './modes.ts'

// prettier-ignore
const STREAM_JSON = [
  '-p', '--input-format', 'stream-json', '--output-format', 'stream-json', '--verbose', '--include-partial-messages',
  '--replay-user-messages', '--permission-prompt-tool', 'stdio',
]

const projects = z.record(z.string(), z.object({ hasTrustDialogAccepted: z.unknown().optional() })).catch({})

export const claudeChat: AgentChat = {
  launch(start) {
    const { args, resumeId } = start
    const tools = mcpTools(start)
    return {
      args: [...STREAM_JSON, ...tools.flags, ...(resumeId === undefined ? [] : ['--resume', resumeId]), ...args],
      env: { CLAUDE_CODE_EMIT_SESSION_STATE_EVENTS: '1', ...tools.env },
    }
  },
  drive: (link, memory) => new ClaudeDriver(link, memory),
  atStart,
  withChoices,
  terminalChoices,
  trustedFolders(env) {
    const state = readJsonc(join(configFolder(env, 'CLAUDE_CONFIG_DIR'), '.claude.json'))
    const known = Object.entries(projects.parse(state['projects']))
    return known.flatMap(([folder, project]) => (project.hasTrustDialogAccepted === true ? folder : []))
  },
}
