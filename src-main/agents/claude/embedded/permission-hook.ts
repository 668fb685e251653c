import { randomUUID } from 'node:crypto'
import { json } from 'node:stream/consumers'
import { isAlive } from '../../../../src-shared/node/signals.ts'
import { Reporter } from '../../embedded/launch-client.ts'
import type { PermissionReport } from '../adapter.ts'

/* Claude Code runs this as it asks. It exits 0 whatever happens, and with nothing printed it has decided nothing. */

/** A sub-agent's dialog waits for this process, which must not wait long for a core that is stuck. */
const REPORT_LIMIT_MS = 5000
/** With no core to let it go, it must not outlive an agent that was killed. */
const LOOK_FOR_AGENT_MS = 5000

try {
  const { agent_id, tool_name, tool_input, permission_suggestions } = (await json(process.stdin)) as Record<
    string,
    unknown
  >
  const { CLAUDE_PID, CLAUDE_CODE_ENTRYPOINT: entrypoint } = process.env
  const [reporter, pid, key] = [new Reporter(), Number(CLAUDE_PID), randomUUID()]
  const waits = agent_id === undefined && entrypoint === 'cli' && pid > 0
  const limit = setTimeout(() => process.exit(0), REPORT_LIMIT_MS)
  await reporter.report({
    asks: { key, call: { tool_name, tool_input, permission_suggestions }, waits },
    pid,
    entrypoint,
  } satisfies PermissionReport)
  clearTimeout(limit)
  setInterval(() => isAlive(pid) || process.exit(0), LOOK_FOR_AGENT_MS)
  const decision = waits ? await reporter.nextReply(key) : undefined
  const output = JSON.stringify({ hookSpecificOutput: { hookEventName: 'PermissionRequest', decision } })
  // It repeats the tool's input, which can be more than a pipe takes at once.
  if (decision !== undefined) await new Promise((resolve) => process.stdout.write(output, resolve))
} finally {
  process.exit(0)
}
