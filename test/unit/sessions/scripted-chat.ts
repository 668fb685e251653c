import { vi } from 'vitest'
import { pass } from './clock.ts'
import { ScriptedCore } from './scripted-core.ts'

const SETTINGS = { model: 'm', approvalPolicy: 'on-request', sandbox: { type: 'readOnly' } }

/** Codex's app server, which answers every call but those in `unanswered`, and says only what the test has it say. */
export async function codexChat(unanswered: string[] = []) {
  const core = await ScriptedCore.start()
  core.box.write('home/.codex/config.toml', `projects.${JSON.stringify(core.box.project)}.trust_level = "trusted"`)
  const subscribe = vi.spyOn(core.host, 'subscribe')
  const say = (message: object) => subscribe.mock.lastCall?.[1]({ type: 'line', line: JSON.stringify(message) })
  const prompts: string[] = []
  core.host.onSpawn = (program) => {
    program.onKeys = (line) => {
      const { id, method, params } = JSON.parse(line)
      if (method === 'turn/start') prompts.push(params.input[0].text)
      if (id && !unanswered.includes(method)) say({ id, result: { ...SETTINGS, thread: { id: 't' } } })
    }
  }
  const { id, program } = await core.spawn('codex', { chat: true })
  await pass(100)
  const turn = (method: string, status: string) => {
    say({ method, params: { threadId: 't', turn: { id: 'n', status } } })
    return pass(10_000)
  }
  return { core, id, program, prompts, turn, outbox: () => core.sessions.get(id).status.outbox }
}
