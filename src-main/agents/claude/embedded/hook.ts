import { writeSync } from 'node:fs'
import { json } from 'node:stream/consumers'
import { Reporter } from '../../embedded/launch-client.ts'
import { sessionReport, type SessionEvent } from '../hooks.ts'

/* Claude Code runs this as a hook, where the mod cannot serve. It exits 0 whatever happens, or the user would see an error. */

try {
  const event = (await json(process.stdin)) as SessionEvent
  const { CLAUDE_PID, CLAUDE_CODE_ENTRYPOINT: entrypoint } = process.env
  const report = sessionReport(event, { pid: Number(CLAUDE_PID), entrypoint })
  const { title: sessionTitle } = await new Reporter().report(report)
  const hookSpecificOutput = { hookEventName: event.hook_event_name, sessionTitle }
  if (sessionTitle !== undefined) writeSync(1, JSON.stringify({ hookSpecificOutput }))
} finally {
  process.exit(0)
}
