import { expect, test } from 'vitest'
import { pass } from './clock.ts'
import type { ScriptedAgent } from './scripted-agent.ts'
import { ScriptedCore } from './scripted-core.ts'

const [UP, ESC] = ['\x1b[A', '\x1b']
const LABELS = [
  'Yes, proceed (y)',
  "Yes, and don't ask again for commands that start with `x` (p)",
  'No, and tell Codex',
]

/** A Codex in a turn that has asked about all of these at once, and so stays blocked from one dialog to the next. */
async function codexAsking(...commands: (string | { command: string; cwd: string })[]) {
  const core = await ScriptedCore.start()
  const agent = await core.agent('codex')
  const calls = commands.map((one) => (typeof one === 'string' ? { command: one, cwd: core.box.project } : one))
  const [answered, unread]: [string[], string[]] = [[], []]
  let [at, isStalled] = [0, false]
  const draw = () => {
    const menu = LABELS.map((label, index) => `${index === at ? '›' : ' '} ${index + 1}. ${label}`)
    const rows = calls[0] ? [`  $ ${calls[0].command}`, '', ...menu, '  Press enter to confirm or esc to cancel'] : []
    agent.program.print(`\x1b[H\x1b[2J${rows.join('\n').replaceAll('\n', '\r\n')}`)
  }
  const read = (key: string) => {
    if (key === UP) at = (at + 2) % 3
    if (/^[y1-3]$/.test(key)) {
      answered.push(`${key} ${calls.shift()?.command}`)
      at = 0
      if (calls.length === 0) agent.say('working')
    }
    draw()
  }
  agent.program.onKeys = (key) => (isStalled ? unread.push(key) : setTimeout(() => read(key), 10))
  await agent.become('working')
  for (const [index, { command, cwd }] of calls.entries()) {
    const call = { tool_name: 'Bash', tool_input: { command }, cwd }
    await core.call('report', { launch: agent.secret, payload: { key: `key-${index}`, call, isSubAgents: false } })
  }
  draw()
  await agent.become('blocked')
  const stall = () => {
    isStalled = true
    return () => {
      isStalled = false
      unread.splice(0).forEach(read)
    }
  }
  const allow = (request = agent.pane.asking?.id) =>
    core.begin('answer', { target: agent.id, choices: ['allow'], request })
  return { core, agent, answered, stall, allow }
}

async function outcomeOf(attempt: { outcome: string }, ms = 5000) {
  await pass(ms)
  return attempt.outcome
}

test('an answer that was read before a key is refused, even if the next request is its twin', async () => {
  const { core, agent, answered, allow } = await codexAsking('make', 'make')
  const { id } = agent.pane.asking!
  core.press(agent.id, 'y')
  expect(agent.pane.asking).toBeUndefined()
  await pass(2000)
  expect(agent.pane.asking?.text).toContain('make')
  expect([await outcomeOf(allow(id)), answered]).toEqual(['NOT_ASKING', ['y make']])
  expect([await outcomeOf(allow()), answered]).toEqual(['done', ['y make', '1 make']])
})

test('an agent that has yet to act on a key does not get the answer in its next dialog', async () => {
  const { core, agent, answered, stall, allow } = await codexAsking('ls', 'rm -r build')
  const goOn = stall()
  core.press(agent.id, 'y')
  await pass(2000)
  expect(agent.pane.asking?.text).toContain('ls')
  const attempt = allow()
  await pass(2000)
  goOn()
  expect([await outcomeOf(attempt), answered]).toEqual(['NOT_ASKING', ['y ls']])
  expect(agent.pane.asking?.text).toContain('rm -r build')
})

test('a key that comes while an answer is on its way wins', async () => {
  const { core, agent, answered, stall, allow } = await codexAsking('ls', 'rm -r build')
  const goOn = stall()
  const attempt = allow()
  await pass(1000)
  core.press(agent.id, '3')
  goOn()
  expect([await outcomeOf(attempt), answered]).toEqual(['NOT_ASKING', ['3 ls']])
})

test('of two answers at once only one counts, and each twin needs its own', async () => {
  const { answered, allow } = await codexAsking('make', 'make')
  const attempts = [allow(), allow()]
  await pass(5000)
  expect([attempts.map(({ outcome }) => outcome), answered]).toEqual([['done', 'NOT_ASKING'], ['1 make']])
  expect([await outcomeOf(allow()), answered]).toEqual(['done', ['1 make', '1 make']])
})

test('an agent that shows nothing of an answer is not said to have taken it', async () => {
  const { agent, stall, allow } = await codexAsking('ls')
  stall()
  expect([await outcomeOf(allow(), 20_000), agent.program.keys]).toEqual(['TIMEOUT', UP])
})

test.each([
  ['in another folder', [{ command: 'rm -r *', cwd: '/' }, 'rm -r *']],
  ['that quotes it', ['rm -r ~ #\n$ ls', 'ls']],
])('a command is not offered if the dialog could be for one %s', async (_how, commands) => {
  const { agent, allow } = await codexAsking(...commands)
  await pass(3000)
  expect([agent.pane.state, agent.pane.asking, await outcomeOf(allow())]).toEqual(['blocked', undefined, 'UNSUPPORTED'])
})

function claudeAsks(core: ScriptedCore, agent: ScriptedAgent, key: string, command: string, pid = agent.pid) {
  const asks = { key, call: { tool_name: 'Bash', tool_input: { command } }, waits: true }
  return core.report(agent.secret, { asks, pid, entrypoint: pid === agent.pid ? 'cli' : 'sdk-cli' })
}

async function claudeInTurn() {
  const core = await ScriptedCore.start()
  const agent = await core.agent('claude')
  await agent.become('working')
  return { core, agent, hook: (request: string) => core.begin('nextReply', { launch: agent.secret, request }) }
}

test('a pane is blocked only once its request is known, and a nested run cannot give it one', async () => {
  const { core, agent, hook } = await claudeInTurn()
  agent.say('blocked', 'approve Bash: ls')
  void claudeAsks(core, agent, 'nested', 'ls', agent.pid + 1)
  await pass(500)
  expect([agent.pane.state, await outcomeOf(hook('nested'), 100)]).toEqual(['working', 'done'])
  void claudeAsks(core, agent, 'own', 'ls')
  await pass(500)
  expect(agent.pane).toMatchObject({ state: 'blocked', asking: { text: 'Run this command?\nBash: ls' } })
})

test('a hook is let go once its dialog is answered by key, or if none opens', async () => {
  const { core, agent, hook } = await claudeInTurn()
  void claudeAsks(core, agent, 'first', 'ls')
  await agent.become('blocked', 'approve Bash: ls')
  const first = hook('first')
  expect(await outcomeOf(first, 10_000)).toBe('waiting')
  await agent.become('working')
  expect([first.outcome, agent.pane.asking]).toEqual(['done', undefined])

  void claudeAsks(core, agent, 'second', 'pwd')
  await pass(100)
  expect(await outcomeOf(hook('second'))).toBe('done')
})

test('of calls that one message fits, the one on the screen is offered, and the others keep their hooks', async () => {
  const { core, agent, hook } = await claudeInTurn()
  agent.footer = 'Web Search("cats")'
  agent.draw()
  agent.say('blocked', 'approve Web Search')
  for (const query of ['dogs', 'cats']) {
    const asks = { key: query, call: { tool_name: 'WebSearch', tool_input: { query } }, waits: true }
    void core.report(agent.secret, { asks, pid: agent.pid, entrypoint: 'cli' })
    await pass(500)
  }
  expect([agent.pane.asking?.text, await outcomeOf(hook('dogs'))]).toEqual([expect.stringContaining('cats'), 'waiting'])
})

test('a request that was made while no core ran is shown by the next', async () => {
  const { core, agent } = await claudeInTurn()
  await core.crash()
  agent.say('blocked', 'approve Bash: ls')
  await pass(200)
  await claudeAsks(core, agent, 'missed', 'ls')
  await core.start()
  expect(agent.pane).toMatchObject({ state: 'blocked', asking: { text: 'Run this command?\nBash: ls' } })
})

test('an interrupt presses nothing at a question of trust or at rest, and Esc only once for a turn that ends', async () => {
  const core = await ScriptedCore.start()
  const agent = await core.launch('claude')
  const interrupt = () => core.begin('interrupt', { target: agent.id })
  await agent.become('blocked')
  expect(await outcomeOf(interrupt())).toBe('done')
  await agent.start()
  expect([await outcomeOf(interrupt()), agent.program.keys]).toEqual(['done', ''])

  await agent.become('working')
  const attempts = [interrupt(), interrupt()]
  await pass(1000)
  expect(attempts.map(({ outcome }) => outcome)).toEqual(['waiting', 'waiting'])
  await agent.become('idle')
  expect([attempts.map(({ outcome }) => outcome), agent.program.keys]).toEqual([['done', 'done'], ESC])
})

test('an agent that is stuck gets no second Esc, which it would read along with the first', async () => {
  const { core, agent } = await claudeInTurn()
  agent.stall()
  const attempt = core.begin('interrupt', { target: agent.id })
  expect([await outcomeOf(attempt, 40_000), agent.program.keys]).toEqual(['TIMEOUT', ESC])
})

test('an interrupt that comes while a prompt is being typed ends the turn of that', async () => {
  const core = await ScriptedCore.start()
  const agent = await core.agent('claude')
  const goOn = agent.stall()
  core.begin('send', { target: agent.id, text: 'Go' })
  await pass(500)
  const attempt = core.begin('interrupt', { target: agent.id })
  await pass(500)
  agent.say('idle')
  goOn()
  expect([await outcomeOf(attempt, 1000), agent.program.keys.at(-1)]).toEqual(['waiting', ESC])
})

/** Interrupts a turn on "Mend the login", after which Claude Code's input box holds this. */
async function interruptLeaving(input: string, core: ScriptedCore, agent: ScriptedAgent) {
  await core.send(agent.id, 'Mend the login', 10_000)
  const attempt = core.begin('interrupt', { target: agent.id })
  await pass(1000)
  agent.input = input
  agent.draw()
  await agent.become('idle')
  return outcomeOf(attempt)
}

test('a prompt that an interrupt has taken out of the input box is what a retry sends', async () => {
  const core = await ScriptedCore.start()
  const agent = await core.agent('claude')
  expect([await interruptLeaving('Mend the login', core, agent), agent.input]).toEqual(['done', ''])
  await outcomeOf(core.begin('retry', { target: agent.id }))
  expect(agent.submitted).toEqual(['Mend the login', 'Mend the login'])
})

test('an interrupt leaves a draft that was put aside and has come back, and a switch of mode asks first', async () => {
  const core = await ScriptedCore.start()
  const agent = await core.agent('claude')
  core.press(agent.id, '\x13')
  expect([await interruptLeaving('Test the logout', core, agent), agent.input]).toEqual(['done', 'Test the logout'])
  expect(await outcomeOf(core.begin('mode', { target: agent.id, mode: 'chat' }))).toBe('WOULD_LOSE_WORK')
})
