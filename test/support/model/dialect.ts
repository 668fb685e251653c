import type { IncomingHttpHeaders } from 'node:http'

/** A request to a model, whichever API it came by. */
export interface Ask {
  /** The last thing that the user said. */
  prompt: string
  /** `title` is the agent's own, and `name` is one that Callsign asked for. */
  purpose: 'turn' | 'afterTool' | 'title' | 'name'
  tools?: number
  /** The tools of Callsign's MCP server that the model has been told of. */
  offered: string[]
  /** What the last tool call gave. */
  result?: string
  sessionId?: string
  model: string
}

export type Answer =
  | { text: string }
  | { title: string }
  | { command: string }
  | { retitle: { title: string; threadId?: string } }
  | { subAgent: string }
  | { tool: string; input: object }

/** One vendor's streaming API, as far as its CLI needs it. */
export interface Dialect {
  path: string
  read(body: any, headers: IncomingHttpHeaders): Ask
  /** The server-sent events of a whole answer. */
  write(answer: Answer, id: string): string[]
}

export function textsOf(content: unknown): string[] {
  if (typeof content === 'string') return [content]
  return Array.isArray(content) ? content.flatMap((part) => part.text ?? []) : []
}

export function namedEvent(event: { type: string } & Record<string, unknown>) {
  return `event: ${event.type}\ndata: ${JSON.stringify(event)}`
}

export function toolsUnder(prefix: string, names: string[] = []) {
  return names.filter((name) => name.startsWith(prefix)).map((name) => name.slice(prefix.length))
}
