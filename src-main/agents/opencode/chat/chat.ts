import { CallsignError } from '../../../../src-shared/errors.ts'
import type { AgentChat } from '../../chat.ts'
import { groupArguments, pickFlags } from '../../flags.ts'
import { mcpVariables } from '../config.ts'
import { flagRules } from '../flags.ts'
import { newLogin, SERVE } from '../server.ts'
import { atStart, terminalChoices, withChoices } from './choices.ts'
import { OpenCodeDriver } from './driver.ts'

const PASSED_ON = ['--pure', '--log-level']

export const opencodeChat: AgentChat = {
  launch({ args, env, mcp }) {
    const folder = groupArguments(args, flagRules).find(({ flag }) => flag === undefined)?.words[0]
    if (folder !== undefined)
      throw new CallsignError('UNSUPPORTED', `A chat takes no folder among its arguments. Give ${folder} as its cwd.`)
    return {
      args: [...SERVE, ...pickFlags(args, flagRules, PASSED_ON)],
      env: { ...mcpVariables(mcp, env), ...newLogin() },
    }
  },
  drive: (link, memory) => new OpenCodeDriver(link, memory),
  atStart,
  withChoices,
  terminalChoices,
}
