import { parse } from 'jsonc-parser'
import { createInterface } from 'node:readline'
import { TITLE_INSTRUCTIONS } from '../../../src-shared/generated-titles.ts'
import { newSecret } from '../../system/ids.ts'
import { pickFlags } from '../flags.ts'
import { asRequest, runCli, withCli } from '../run-cli.ts'
import type { AgentTitles } from '../titles.ts'
import { modelOf } from './database.ts'
import { flagRules } from './flags.ts'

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
    const own = sessionId === undefined ? undefined : await modelOf(sessionId, run.env)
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
    const password = newSecret()
    const login = { OPENCODE_SERVER_USERNAME: 'callsign', OPENCODE_SERVER_PASSWORD: password }

    const serve = ['serve', '--pure', '--hostname', '127.0.0.1', '--port', '0', '--mdns=false']
    await withCli({ ...run, env: { ...run.env, ...login } }, serve, async (server) => {
      for await (const line of createInterface(server.stdout)) {
        const address = /listening on (http:\/\/127\.0\.0\.1:\d+)/.exec(line)?.[1]
        if (address === undefined) continue
        const response = await fetch(`${address}/session/${encodeURIComponent(sessionId)}`, {
          method: 'PATCH',
          headers: { authorization: `Basic ${btoa(`callsign:${password}`)}`, 'content-type': 'application/json' },
          body: JSON.stringify({ title }),
          signal: run.signal,
        })
        await response.arrayBuffer()
        if (!response.ok) throw new Error(`Its server answered ${response.status}.`)
        return true
      }
      return undefined
    })
  },
}
