import { randomUUID } from 'node:crypto'
import { pickFlags } from '../flags.ts'
import type { AgentFork } from '../fork.ts'
import { runCli } from '../run-cli.ts'
import { flagRules } from './flags.ts'

/** With no hooks, plugins or tools. */
// prettier-ignore
const HEADLESS = [
  '-p', '--input-format', 'stream-json', '--output-format', 'stream-json', '--verbose', '--safe-mode', '--tools', '',
  '--strict-mcp-config',
]

/** Claude Code saves a fork only with its first message, so the note is given as one that begins no turn. */
export const forkClaude: AgentFork = async (run, { sessionId, title, note }) => {
  const id = randomUUID()
  const provider = pickFlags(run.args, flagRules, ['--settings', '--setting-sources', '--model'])
  const args = [
    ...provider,
    ...HEADLESS,
    '--resume',
    sessionId,
    '--fork-session',
    '--session-id',
    id,
    `--name=${title}`,
  ]
  const message = { type: 'user', shouldQuery: false, isSynthetic: true, message: { role: 'user', content: note } }
  // Its own picker hides what was saved under the name that a headless run has by default.
  const env = { ...run.env, CLAUDE_CODE_ENTRYPOINT: 'callsign' }
  await runCli({ ...run, env }, args, `${JSON.stringify(message)}\n`)
  return id
}
