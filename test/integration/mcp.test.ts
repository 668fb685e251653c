import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { expect } from 'vitest'
import { write } from '../support/agent-stores.ts'
import { connectMcp } from '../support/mcp.ts'
import { Checkout } from '../support/repository.ts'
import { test } from './fixtures.ts'

test('each tool has schemas and says whether it reads or destroys, and none gives away the token', async ({ box }) => {
  await using mcp = await connectMcp(box)
  const named = (hint: 'readOnlyHint' | 'destructiveHint') =>
    mcp.tools.filter(({ annotations }) => annotations?.[hint]).map(({ name }) => name)
  expect(named('readOnlyHint')).toEqual([
    'list',
    'show',
    'wait',
    'reply',
    'capture',
    'history',
    'preview',
    'brief',
    'memory',
    'changes',
    'worktree_list',
  ])
  expect(named('destructiveHint')).toEqual([
    'spawn',
    'send',
    'retry',
    'start',
    'close',
    'compare',
    'fork',
    'broadcast',
    'queue_edit',
    'queue_remove',
    'queue_resume',
    'worktree_remove',
    'worktree_finish',
    'run',
  ])
  for (const tool of mcp.tools)
    expect(tool).toMatchObject({ inputSchema: { type: 'object' }, outputSchema: { type: 'object' } })
  expect(mcp.tools[0]?.description).toContain('`sessionId` is present only when it is safe to resume')
  await expect(mcp.use('status')).rejects.toThrow('not found')
})

test('every tool works, and its answer fits its schema', async ({ box }) => {
  Checkout.init(box)
  write.claude(box, { said: ['why the loop', 'Cookies.'], title: 'Redirect loop' })
  await using mcp = await connectMcp(box)
  const steps: [string, Record<string, unknown>, object][] = [
    ['spawn', { kind: 'shell', name: 'One' }, { cwd: box.project, startedBy: 'mcp' }],
    ['spawn', { kind: 'shell', name: 'Two', worktree: 'feat/two' }, { worktree: { branch: 'feat/two' } }],
    ['send', { target: 'Two', text: 'echo $((6 * 7))', wait: true }, { state: 'running' }],
    ['wait', { target: ['One', 'Two'], text: '^42$' }, { title: 'Two' }],
    ['capture', { target: 'Two' }, { text: expect.stringContaining('42') }],
    ['rename', { target: 'One', name: 'First', intent: 'user' }, { accepted: true }],
    ['move', { target: 'Two', split: 'First' }, {}],
    ['swap', { target: 'Two', with: 'First' }, {}],
    ['list', {}, { tabs: [{}], panes: [{ title: 'Two' }, { title: 'First' }] }],
    ['focus', { target: 'First' }, {}],
    ['zoom', { target: 'First' }, {}],
    ['start', { target: 'First' }, { state: 'running' }],
    ['retry', { target: 'First' }, { error: { code: 'INVALID_INPUT' } }],
    ['history', { query: 'cookies', project: '.' }, { total: 1 }],
    ['show', { target: 'Redirect loop' }, { provider: 'claude' }],
    ['show', { target: 'First' }, { kind: 'shell' }],
    ['preview', { target: 'Redirect loop' }, { total: 2 }],
    ['reply', { target: 'Redirect loop' }, { text: 'Cookies.' }],
    ['brief', { target: 'Redirect loop' }, { text: expect.stringContaining('> Cookies.') }],
    ['fork', { target: 'Redirect loop', agent: 'opencode' }, { title: 'Redirect loop (OpenCode)', startedBy: 'mcp' }],
    ['worktree_remove', { branch: 'feat/two' }, { error: { code: 'WOULD_LOSE_WORK' } }],
    ['close', { target: 'Two' }, { closed: [expect.any(String)] }],
    ['worktree_remove', { branch: 'feat/two' }, { losses: [] }],
    ['worktree_restore', { branch: 'feat/two' }, { branch: 'feat/two' }],
    ['worktree_list', {}, { worktrees: [{ main: true }, { branch: 'feat/two' }] }],
    ['changes', { patch: true }, { base: 'main', commits: 0, files: [] }],
    ['worktree_finish', { branch: 'feat/two' }, { base: 'main', removed: true }],
    ['run', {}, { error: { code: 'NOT_FOUND' } }],
    ['compare', { kinds: ['codex', 'codex'], worktree: 'both', prompt: 'Try' }, { panes: [{ kind: 'codex' }, {}] }],
    ['spawn', { kind: 'codex', name: 'Worker' }, { mode: 'terminal' }],
    ['memory', {}, { total: { bytes: expect.any(Number) } }],
    ['keep_awake', { target: 'Worker' }, { keepAwake: true }],
    ['sleep', { target: 'First' }, { error: { code: 'UNSUPPORTED' } }],
    ['mode', { target: 'Worker', mode: 'chat' }, { mode: 'chat', asking: { kind: 'question' } }],
    ['broadcast', { targets: ['Worker'], text: 'Next', queue: true }, { results: [{ pane: { queued: [{}] } }] }],
    ['queue_edit', { target: 'Worker', item: '1', text: 'Then' }, { queued: [{ text: 'Then' }] }],
    ['queue_resume', { target: 'Worker' }, { queueWaiting: expect.stringContaining('answer') }],
    ['queue_remove', { target: 'Worker', item: '1' }, { mode: 'chat' }],
    ['interrupt', { target: 'Worker' }, { state: 'blocked' }],
  ]
  box.silentAgent('codex')
  await box.history()
  for (const [name, input, expected] of steps) {
    const answer = await mcp.use(name, input)
    expect({ error: undefined, ...answer }, name).toMatchObject({ error: undefined, ...expected })
  }
  expect(new Set(steps.map(([name]) => name))).toEqual(new Set(mcp.tools.map(({ name }) => name)))
})

test("an agent's rename is a suggestion unless the user asked, and the answer says why a name won", async ({ box }) => {
  const { id } = await box.spawn('claude', '--name', 'Mine')
  await using mcp = await connectMcp(box, id)
  expect(await mcp.use('rename', { target: '.', name: 'Better' })).toMatchObject({
    accepted: false,
    name: { text: 'Mine', source: 'user' },
    reason: expect.stringContaining('chosen by a person'),
  })
  expect(await mcp.use('rename', { target: '.', name: 'Asked', intent: 'user' })).toMatchObject({
    accepted: true,
    name: { text: 'Asked', source: 'user' },
  })
  await using outside = await connectMcp(box)
  expect(await outside.use('rename', { target: id, name: 'Other' })).toMatchObject({ accepted: false })
  expect(await outside.use('show', { target: '.' })).toMatchObject({ error: { code: 'NOT_FOUND' } })
})

test('six workers open beside their lead, and the next gets a tab', async ({ box }) => {
  const lead = await box.spawn('claude')
  await using mcp = await connectMcp(box, lead.id)
  expect((await mcp.use('spawn', { kind: 'shell', tab: true })).tabId).not.toBe(lead.tabId)
  const isBeside = []
  for (let count = 0; count < 7; count++)
    isBeside.push((await mcp.use('spawn', { kind: 'shell' })).tabId === lead.tabId)
  expect(isBeside).toEqual([true, true, true, true, true, true, false])
})

test('the limit holds against requests at once, the command line, a shell of the agent and a restart', async ({
  box,
}) => {
  const repo = Checkout.init(box)
  await box.json(['settings', 'limits.agentPanes', '2'])
  const lead = await box.spawn('claude')
  await using mcp = await connectMcp(box, lead.id)
  const answers = await Promise.all(
    ['a', 'b', 'c', 'd'].map((worktree) => mcp.use('spawn', { kind: 'shell', worktree })),
  )
  const opened = answers.filter(({ id }) => id)
  expect(opened).toHaveLength(2)
  expect(repo.git('branch').split('\n')).toHaveLength(3)

  await box.restart()
  const refusal = { code: 'LIMIT', message: expect.stringMatching(/2 panes.*limits\.agentPanes/) }
  expect(await mcp.use('spawn', { kind: 'shell' })).toMatchObject({ error: refusal })
  for (const CALLSIGN_PANE of [lead.id, opened[0].id])
    expect(await box.refusal(['spawn', 'shell'], { CALLSIGN_PANE })).toMatchObject(refusal)
  expect((await box.spawn('shell')).startedBy).toBeUndefined()
  await mcp.use('close', { target: opened[0].id })
  expect(await mcp.use('spawn', { kind: 'shell' })).toMatchObject({ startedBy: lead.id })
})

test('a failure is a message with its cause, and the server goes on', async ({ stopped: box }) => {
  await using mcp = await connectMcp(box, undefined, '--timeout', '0.2')
  expect(await mcp.use('list')).toMatchObject({ error: { code: 'NOT_RUNNING' } })
  await box.startCore()
  const { id } = await mcp.use('spawn', { kind: 'shell' })
  const failures = [
    [await mcp.use('wait', { target: id }), 'Gave up after 0.2 s'],
    [await mcp.use('send', { target: id, text: 'sleep 60', wait: true, timeout: 4 }), 'The text was submitted'],
    [await mcp.use('spawn', {}), '`kind`'],
    [await mcp.use('spawn', { kind: 'shell', trustSetup: true }), 'trustSetup'],
    [await mcp.use('capture', { target: 7 }), 'target'],
    [await mcp.use('reply', { target: id }), 'callsign capture'],
  ]
  for (const [{ error }, cause] of failures) {
    expect(error.message).toContain(cause)
    expect(error.message).not.toMatch(/\n +at /)
  }
  const waiting = mcp.use('wait', { target: id, text: 'never', timeout: 60 })
  await mcp.use('list')
  await box.crash()
  expect(await waiting).toMatchObject({ error: { code: 'NOT_RUNNING' } })
})

test('an agent cannot wait for its own turn to end', async ({ box }) => {
  await using mcp = await connectMcp(box, (await box.spawn('claude')).id)
  expect(await mcp.use('wait', { target: '.' })).toMatchObject({ error: { code: 'INVALID_INPUT' } })
  expect(await mcp.use('send', { target: '.', text: 'hi', wait: true })).toMatchObject({
    error: { code: 'INVALID_INPUT' },
  })
})

test('a call that is cancelled types nothing later', async ({ box }) => {
  box.script(
    'claude',
    `while [ ! -e ${box.root}/go ]; do sleep 0.1; done; printf '\\033]7501;state=idle\\033\\\\'; read -r line; echo "$line" > ${box.root}/heard; read -r _`,
  )
  await box.json(['settings', 'mcp.enabled', 'false'])
  const { id } = await box.spawn('claude')
  await using mcp = await connectMcp(box)
  const cancel = new AbortController()
  const sending = mcp.client.callTool(
    { name: 'send', arguments: { target: id, text: 'too late' } },
    { signal: cancel.signal },
  )
  await mcp.use('list')
  cancel.abort()
  await expect(sending).rejects.toThrow()
  await mcp.use('list')
  box.write('go', '')
  await box.waitForState(id, 'idle')
  await box.call('send', { target: id, text: 'mine\r', raw: true })
  await expect.poll(() => existsSync(join(box.root, 'heard'))).toBe(true)
  expect(await box.screen(id)).not.toContain('too late')
})

test('every request is answered: malformed, huge, unknown, or still under way when the input ends', async ({ box }) => {
  const { id: target } = await box.spawn('shell')
  const request = (id: number, method: string, params: object = {}) =>
    JSON.stringify({ jsonrpc: '2.0', id, method, params })
  const lines = [
    request(1, 'initialize', {
      protocolVersion: '2025-06-18',
      capabilities: {},
      clientInfo: { name: 'pipe', version: '1' },
    }),
    '{"id": 2, "method": "ping"}',
    '{not json',
    'x'.repeat(9 * 1024 * 1024),
    request(3, 'no/such'),
    request(4, 'tools/call', { name: 'wait', arguments: { target, text: 'never' } }),
    request(5, 'tools/call', { name: 'list' }),
  ]
  const { code, stdout, stderr } = await box.run(['mcp'], {}, lines.join('\r\n'))
  const answers = stdout
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line))
  const outcomes = answers.map(
    ({ id, error, result }) => `${id} ${error?.code ?? (result.isError ? 'failed' : 'done')}`,
  )
  expect(outcomes.sort()).toEqual([
    '1 done',
    '2 -32600',
    '3 -32601',
    '4 failed',
    '5 done',
    'null -32600',
    'null -32700',
  ])
  expect({ code, stderr }).toEqual({ code: 0, stderr: '' })
})
