import { z } from 'zod'
import type { AgentAnswers, Announced, Dialog } from '../answers.ts'
import { askOf, replyTo } from './chat/asks.ts'
import { callOf, messagePart } from './chat/parts.ts'

/* Its plugin tells of the request that is first in line, and replies through the same client as its dialog does. */

export type PluginReply =
  | { do: 'interrupt' }
  /** `path` is that of the server's own route. */
  | { do: 'answer'; requestId: string; path: string; body: object }

const pluginCall = z.object({ request: z.unknown(), part: messagePart.optional().catch(undefined) })

function dialogOf(request: Announced): Dialog | [] {
  const { request: asked, part } = pluginCall.safeParse(request.call).data ?? {}
  const call = part?.state && part.state.status !== 'pending' ? callOf(part.tool ?? '', part.state) : undefined
  const ask = askOf(asked, call)
  if (!ask) return []
  return {
    request,
    ask,
    replyFor(verdict): PluginReply {
      const [path, body] = replyTo(ask, verdict)
      return { do: 'answer', requestId: ask.id, path, body }
    },
  }
}

export const opencodeAnswers: AgentAnswers = {
  dialogsFor: (announced) => announced.flatMap(dialogOf),
  interrupt: { by: 'plugin', reply: { do: 'interrupt' } satisfies PluginReply },
}
