import { z } from 'zod'
import type { Environment } from '../../../system/environment.ts'
import type { AgentChat } from '../../chat.ts'
import { readConfig } from '../config.ts'
import { mcpTools } from '../mcp-tools.ts'
import { serverArguments } from './arguments.ts'
import { CodexDriver } from './driver.ts'
import { atStart, terminalChoices, withChoices } from './modes.ts'

const projects = z.record(z.string(), z.object({ trust_level: z.unknown().optional() })).catch({})

function trustedFolders(env: Environment): string[] {
  const known = Object.entries(projects.parse(readConfig(env)['projects']))
  return known.flatMap(([folder, project]) => (project.trust_level === 'trusted' ? folder : []))
}

export const codexChat: AgentChat = {
  launch(start) {
    const { flags, env } = mcpTools(start)
    return { args: ['app-server', ...flags, ...serverArguments(start.args)], env }
  },
  drive: (link, memory) => new CodexDriver(link, memory),
  atStart,
  withChoices,
  terminalChoices,
  trustedFolders,
}
