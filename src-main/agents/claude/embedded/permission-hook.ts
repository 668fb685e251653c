import { randomUUID } from 'node:crypto'
import { json } from 'node:stream/consumers'
import { isAlive } from '../../../../src-shared/node/signals.ts'
import { Reporter } from '../../embedded/launch-client.ts'
import { ANNOUNCE_LIMIT_MS, permissionReport, type PermissionEvent } from '../hooks.ts'

/*
 * Claude Code runs this as it asks, where the mod cannot serve. It exits 0 whatever happens, and with nothing printed it has
 * decided nothing.
 */

/** With no core to let it go, it must not outlive an agent that was killed. */
const LOOK_FOR_AGENT_MS = 5000

try {
  const event = (await json(process.stdin)) as PermissionEvent
  const { key, isAnnounced } = event.begun ?? { key: randomUUID(), isAnnounced: false }
  const { CLAUDE_PID, CLAUDE_CODE_ENTRYPOINT: entrypoint } = process.env
  const [reporter, pid] = [new Reporter(), Number(CLAUDE_PID)]
  const report = permissionReport(event, { pid, entrypoint }, key)
  const limit = setTimeout(() => process.exit(0), ANNOUNCE_LIMIT_MS)
  if (!isAnnounced) await reporter.report(report)
  clearTimeout(limit)
  setInterval(() => isAlive(pid) || process.exit(0), LOOK_FOR_AGENT_MS)
  const decision = report.asks.waits ? await reporter.nextReply(key) : undefined
  const output = JSON.stringify({ hookSpecificOutput: { hookEventName: 'PermissionRequest', decision } })
  // It repeats the tool's input, which can be more than a pipe takes at once.
  if (decision !== undefined) await new Promise((resolve) => process.stdout.write(output, resolve))
} finally {
  process.exit(0)
}
