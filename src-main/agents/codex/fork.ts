import { z } from 'zod'
import { flagValue } from '../flags.ts'
import type { AgentFork } from '../fork.ts'
import type { OneShot } from '../titles.ts'
import { withAppServer } from './app-server.ts'
import { terminalChoices } from './chat/modes.ts'
import { PROFILE_FLAGS, readConfig } from './config.ts'
import { flagRules } from './flags.ts'
import { readRollout } from './rollouts.ts'

const forked = z.object({ thread: z.object({ id: z.string() }) })

/** Left to itself it gives a fork the default model and provider, and a conversation's provider can never be changed. */
async function modelOf({ args, env }: OneShot, sessionId: string): Promise<object> {
  const { model } = await terminalChoices({ sessionId, env, args, screen: [] })
  const modelProvider = (await readRollout(sessionId, env))?.provider
  // Its app server takes no profile, which may be where that provider is defined.
  const profile = flagValue(args, flagRules, PROFILE_FLAGS)
  const providers = profile === undefined ? undefined : readConfig(env, profile)['model_providers']
  return { model, modelProvider, config: providers && { model_providers: providers } }
}

export const forkCodex: AgentFork = async (run, { sessionId, title: name, isElsewhere, note: text }) => {
  const params = { threadId: sessionId, cwd: run.cwd, excludeTurns: true, ...(await modelOf(run, sessionId)) }
  return withAppServer(run, async (call) => {
    const threadId = forked.parse(await call('thread/fork', params)).thread.id
    await call('thread/name/set', { threadId, name })
    const items = [{ type: 'message', role: 'developer', content: [{ type: 'input_text', text }] }]
    if (isElsewhere) await call('thread/inject_items', { threadId, items })
    return threadId
  })
}
