import { json } from 'node:stream/consumers'
import { connectReporter } from '../launch-client.ts'
import type { HookReport } from './adapter.ts'

/* Claude Code runs this as a hook. It prints nothing and exits 0 whatever happens, or the user would see an error. */

try {
  const event = (await json(process.stdin)) as { session_id: string; agent_id?: string }
  const reporter = await connectReporter()
  await reporter.report({
    sessionId: event.session_id,
    subAgent: event.agent_id !== undefined,
    pid: Number(process.env['CLAUDE_PID']),
    entrypoint: process.env['CLAUDE_CODE_ENTRYPOINT'],
  } satisfies HookReport)
} finally {
  process.exit(0)
}
