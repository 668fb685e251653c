import type { ToolAnnotations } from '@modelcontextprotocol/server'
import type { z } from 'zod'
import { callerInput, type CallerPlace } from '../../src-client/caller-input.ts'
import type { Entry, Tool } from '../../src-shared/contract/entry.ts'
import { CONTRACT, type InputOf, type OperationName } from '../../src-shared/contract/operations.ts'

export interface McpTool {
  op: OperationName
  name: string
  listing: {
    description: string
    annotations: ToolAnnotations
    inputSchema: z.ZodObject
    outputSchema: z.ZodType
    _meta?: Record<string, unknown>
  }
  toInput: (args: Record<string, unknown>, place: CallerPlace) => InputOf<OperationName>
}

/** In the order of an agent's work. The others follow. */
const LISTED_FIRST: OperationName[] = [
  'list',
  'show',
  'spawn',
  'rename',
  'send',
  'retry',
  'wait',
  'reply',
  'capture',
  'start',
  'close',
  'history',
  'preview',
]

function annotationsOf({ effect }: Tool): ToolAnnotations {
  return {
    readOnlyHint: effect === 'reads',
    destructiveHint: effect === 'destroys' || effect === 'runs',
    openWorldHint: effect === 'runs',
  }
}

function withDefaultTimeout(input: z.ZodObject, seconds: number): z.ZodObject {
  const timeout = input.shape['timeout'] as z.ZodOptional<z.ZodNumber> | undefined
  const advice = 'In seconds. Your client may give up on a call that is longer than the default.'
  return timeout ? input.extend({ timeout: timeout.unwrap().default(seconds).describe(advice) }) : input
}

/** `waitSeconds` is within what the client allows a call. */
export function toolsFor(waitSeconds: number): McpTool[] {
  const names = new Set([...LISTED_FIRST, ...(Object.keys(CONTRACT) as OperationName[])])
  return [...names].flatMap((op): McpTool | [] => {
    const { input, output, tool }: Entry = CONTRACT[op]
    if (typeof tool === 'string') return []
    return {
      op,
      name: op.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`),
      listing: {
        description: tool.description,
        annotations: annotationsOf(tool),
        inputSchema: withDefaultTimeout(tool.arguments?.(input) ?? (input as z.ZodObject), waitSeconds),
        outputSchema: output,
        _meta: tool.seldomUsed && { 'anthropic/alwaysLoad': false },
      },
      toInput: (args, place) => callerInput(op, { ...tool.defaults?.(args), ...args }, place),
    }
  })
}
