import { randomUUID } from 'node:crypto'
import { json } from 'node:stream/consumers'
import { Reporter } from '../../embedded/launch-client.ts'
import type { HookReport } from '../hooks.ts'

/* Codex runs this before it opens a dialog. It only tells of the request, and exits 0 whatever happens. */

/** Sooner than Codex would end it, and show an error. */
const REPORT_LIMIT_MS = 5000

setTimeout(() => process.exit(0), REPORT_LIMIT_MS)
try {
  const { agent_id, tool_name, tool_input, cwd } = (await json(process.stdin)) as Record<string, unknown>
  await new Reporter().report({
    key: randomUUID(),
    call: { tool_name, tool_input, cwd },
    isSubAgents: agent_id !== undefined,
  } satisfies HookReport)
} finally {
  process.exit(0)
}
