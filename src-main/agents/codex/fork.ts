import { z } from 'zod'
import type { AgentFork } from '../fork.ts'
import { withAppServer } from './app-server.ts'

const forked = z.object({ thread: z.object({ id: z.string() }) })

export const forkCodex: AgentFork = (run, { sessionId, title: name, isElsewhere, note: text }) =>
  withAppServer(run, async (call) => {
    const made = await call('thread/fork', { threadId: sessionId, cwd: run.cwd, excludeTurns: true })
    const threadId = forked.parse(made).thread.id
    await call('thread/name/set', { threadId, name })
    const items = [{ type: 'message', role: 'developer', content: [{ type: 'input_text', text }] }]
    if (isElsewhere) await call('thread/inject_items', { threadId, items })
    return threadId
  })
