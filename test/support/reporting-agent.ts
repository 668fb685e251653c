import type { Sandbox } from './sandbox.ts'

/** Starts an agent that reports, as Codex does, each state that it is told to be in. */
export async function agentIn(box: Sandbox, name: string, state: string, ...options: string[]) {
  const report = String.raw`printf '\033]7501;state=%s:app=codex\007'`
  box.script('codex', `${report} idle\nwhile read -r state; do ${report} "$state"; done`)
  const agent = await box.spawn('codex', '--name', name, ...options)
  await box.waitForState(name, 'idle')
  await setState(box, name, state)
  return agent
}

export async function setState(box: Sandbox, name: string, state: string) {
  await box.call('send', { target: name, text: `${state}\r`, raw: true })
  await box.waitForState(name, ['done', 'error'].includes(state) ? 'idle' : state)
}
