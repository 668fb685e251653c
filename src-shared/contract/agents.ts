import { z } from 'zod'
import { AGENT_KINDS } from '../kinds.ts'
import { systemText } from '../settings.ts'
import { operation } from './entry.ts'
import { answer, environment, folder, nothing, optionalText } from './fields.ts'

const tool = 'between Callsign and the agents that it follows'

export const AGENTS = {
  announceAgent: operation({
    input: z.strictObject({
      kind: z.enum(AGENT_KINDS),
      pid: z.int32().positive(),
      args: z.array(systemText),
      cwd: folder,
      env: environment,
    }),
    output: answer({ launch: answer({ args: z.array(z.string()), env: environment }).optional() }),
    tool,
  }),

  report: operation({
    input: z.strictObject({ launch: z.string(), payload: z.unknown() }),
    output: answer({ title: optionalText }),
    tool,
  }),

  nextRename: operation({
    input: z.strictObject({ launch: z.string() }),
    output: answer({ sessionId: z.string(), title: z.string() }),
    tool,
  }),

  nextReply: operation({
    input: z.strictObject({ launch: z.string(), request: optionalText }),
    output: answer({ reply: z.unknown().optional() }),
    tool,
  }),

  /** The host sends this, and so may be of an earlier release. */
  mcpRequest: operation({
    input: z.strictObject({ secret: z.string(), request: z.unknown() }),
    output: answer({ response: z.unknown() }),
    tool,
  }),

  toolsListed: operation({ input: nothing, output: nothing, tool }),
}
