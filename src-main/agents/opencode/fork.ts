import { z } from 'zod'
import type { AgentFork } from '../fork.ts'
import { choicesOf } from './database.ts'
import { modelCalled, sessionPath, withServer } from './server.ts'

const session = z.object({ id: z.string() })

/** It makes a fork in the parent's folder, and then moves it as its own `/move` does. */
export const forkOpenCode: AgentFork = (run, { sessionId, title, isElsewhere, note: text }) =>
  withServer(run, async (server) => {
    const { id } = session.parse(await server.call('POST', `${sessionPath(sessionId)}/fork`, {}))
    try {
      await server.call('PATCH', sessionPath(id), { title })
      if (!isElsewhere) return id
      const move = { sessionID: id, destination: { directory: run.cwd }, moveChanges: false }
      await server.call('POST', '/experimental/control-plane/move-session', move)
      // A conversation goes on with the model and the agent of its last message.
      const { model, permissionMode: agent } = await choicesOf(sessionId, run.env)
      const parts = [{ type: 'text', text, synthetic: true }]
      await server.call('POST', `${sessionPath(id)}/message`, {
        noReply: true,
        parts,
        model: modelCalled(model),
        agent,
      })
      return id
    } catch (error) {
      await server.call('DELETE', sessionPath(id)).catch(() => undefined)
      throw error
    }
  })
