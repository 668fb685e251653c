import { parse } from 'jsonc-parser'
import { TITLE_INSTRUCTIONS } from '../../../src-shared/generated-titles.ts'
import { pickFlags } from '../flags.ts'
import { asRequest, runCli } from '../run-cli.ts'
import type { AgentTitles } from '../titles.ts'
import { choicesOf } from './database.ts'
import { flagRules } from './flags.ts'
import { sessionPath, withServer } from './server.ts'

const NAMER = 'callsign-namer'

/** Its built-in `title` agent is offered tools, so this adds one that is not. */
function withNamer(usersContent: string | undefined): string {
  const config = (parse(usersContent ?? '') ?? {}) as { agent?: object }
  const namer = { mode: 'primary', prompt: TITLE_INSTRUCTIONS, permission: { '*': 'deny' } }
  return JSON.stringify({ ...config, share: 'disabled', agent: { ...config.agent, [NAMER]: namer } })
}

export const opencodeTitles: AgentTitles = {
  async generate(run, prompt, sessionId) {
    // The conversation's own model, because the default may be another provider's.
    const own = sessionId === undefined ? undefined : (await choicesOf(sessionId, run.env)).model
    const model = own === undefined ? pickFlags(run.args, flagRules, ['-m', '--model']) : ['--model', own]
    const env = {
      ...run.env,
      OPENCODE_DB: ':memory:',
      OPENCODE_CONFIG_CONTENT: withNamer(run.env['OPENCODE_CONFIG_CONTENT']),
    }
    // `--title` keeps it from asking for a title for this run as well.
    return runCli({ ...run, env }, ['run', '--agent', NAMER, '--title', NAMER, ...model], asRequest(prompt))
  },

  writesByCli: true,
  redraw: { by: 'plugin' },

  /** Its CLI cannot rename, so this starts its server for a moment. */
  async writeTitle(run, sessionId, title) {
    await withServer(run, (server) => server.call('PATCH', sessionPath(sessionId), { title }))
  },
}
