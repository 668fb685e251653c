import { writeSync } from 'node:fs'
import { json } from 'node:stream/consumers'
import { Reporter } from '../../embedded/launch-client.ts'
import type { HookReport } from '../adapter.ts'

/* Claude Code runs this as a hook. It exits 0 whatever happens, or the user would see an error. */

try {
  const event = (await json(process.stdin)) as HookReport['event']
  const { session_id, hook_event_name, cwd, transcript_path, agent_id, session_title } = event
  const { CLAUDE_PID, CLAUDE_CODE_ENTRYPOINT: entrypoint } = process.env
  const { title: sessionTitle } = await new Reporter().report({
    event: { session_id, hook_event_name, cwd, transcript_path, agent_id, session_title },
    pid: Number(CLAUDE_PID),
    entrypoint,
  } satisfies HookReport)
  const hookSpecificOutput = { hookEventName: hook_event_name, sessionTitle }
  if (sessionTitle !== undefined) writeSync(1, JSON.stringify({ hookSpecificOutput }))
} finally {
  process.exit(0)
}
