import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { parse } from 'smol-toml'
import { z } from 'zod'
import { CallsignError, messageOf } from '../../../../src-shared/errors.ts'
import type { Environment } from '../../../system/environment.ts'
import type { AgentChat } from '../../chat.ts'
import { codexFolder } from '../lineage.ts'
import { mcpSetting } from '../mcp-setting.ts'
import { serverArguments } from './arguments.ts'
import { CodexDriver } from './driver.ts'
import { atStart, terminalChoices, withChoices } from './modes.ts'

const projects = z.record(z.string(), z.object({ trust_level: z.unknown().optional() })).catch({})

function trustedFolders(env: Environment): string[] {
  const path = join(codexFolder(env), 'config.toml')
  try {
    const known = Object.entries(projects.parse(existsSync(path) && parse(readFileSync(path, 'utf8'))['projects']))
    return known.flatMap(([folder, project]) => (project.trust_level === 'trusted' ? folder : []))
  } catch (error) {
    throw new CallsignError('INVALID_FILE', `${path} cannot be read. ${messageOf(error).split('\n')[0]}`)
  }
}

export const codexChat: AgentChat = {
  launch: ({ args, mcp }) => ({
    args: ['app-server', ...(mcp ? ['-c', mcpSetting(mcp)] : []), ...serverArguments(args)],
    env: {},
  }),
  drive: (link, memory) => new CodexDriver(link, memory),
  atStart,
  withChoices,
  terminalChoices,
  trustedFolders,
}
