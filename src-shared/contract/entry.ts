import type { z } from 'zod'

/**
 * One operation: what it takes and answers, and how MCP and the command line offer it.
 *
 * To add one, give it an entry in its subject's file here, and a file in src-main/operations. src-cli needs code only
 * to add what the caller alone knows (caller-input.ts), to print in a way of its own (output/answers.ts), or to read
 * arguments that are not simply its input (commands/actions.ts).
 */
export interface Entry<Input extends z.ZodType = z.ZodType, Output extends z.ZodType = z.ZodType> {
  /** Its descriptions are what an agent reads of the tool's arguments. */
  input: Input
  output: Output
  tool: Tool<Input> | WhyNoTool
  command?: CommandWording
}

export function operation<Input extends z.ZodType, Output extends z.ZodType>(
  entry: Entry<Input, Output>,
): Entry<Input, Output> {
  return entry
}

export type WhyNoTool =
  "a window's own" | 'between Callsign and the agents that it follows' | "the user's to decide" | 'for people'

export interface Tool<Input extends z.ZodType = z.ZodType> {
  description: string
  /** `runs` gives a program a prompt or a command, with which it can do anything. */
  effect: 'reads' | 'changes' | 'destroys' | 'runs'
  /** Claude Code keeps it out of the model's context until it searches for it. */
  seldomUsed?: true
  /** What an agent may give, where that is not the whole input. */
  arguments?(input: Input): z.ZodObject
  /** What stands for arguments that an agent has left out. */
  defaults?(given: Partial<z.infer<Input>>): Partial<z.infer<Input>>
}

/**
 * Each argument and flag gives the input's field of the same name, as `--if-revision` gives `ifRevision`. A whole
 * number's least value and an enum's choices come from that field's schema.
 */
export interface CommandWording {
  /** Its name and arguments, as `rename <target> <name>`. */
  usage: string
  summary: string
  examples: string[]
  /** Further arguments, which have help of their own. */
  arguments?: Record<string, string>
  flags?: Record<string, string | Flag>
}

export interface Flag {
  help?: string
  default?: string | number
  /** The flags that it cannot be given with. */
  conflicts?: string | string[]
}
