import * as fc from 'fast-check'
import { expect, test, vi } from 'vitest'
import type { Ask, ChatLink } from '../../src-main/agents/chat.ts'
import { ServerEvents } from '../../src-main/agents/opencode/chat/events.ts'
import { ItemList } from '../../src-main/conversations/chat/item-list.ts'
import { chatOf } from '../../src-main/sessions/launch/chat-plan.ts'
import { gist } from '../support/chat-follower.ts'

function linked() {
  const [items, written, asked] = [new ItemList(), [] as any[], [] as Ask[]]
  const told = ['shows', 'offers', 'uses', 'isSignedOut', 'retries', 'took', 'turnBegan', 'turnEnded', 'withdraws']
  const link = {
    ...Object.fromEntries(told.map((name) => [name, vi.fn()])),
    start: { args: [], choices: {}, cwd: '/w', env: {} },
    signal: new AbortController().signal,
    items,
    write: (message: object) => written.push(message),
    asks: (ask: Ask) => asked.push(ask),
  } as unknown as ChatLink
  return { link, items, written, asked }
}

function driving(agent: 'claude' | 'codex') {
  const all = linked()
  const driver = chatOf(agent).drive(
    all.link,
    agent === 'codex' ? { threadId: 't', edits: {}, parents: {} } : undefined,
  )
  return { ...all, driver, hear: (message: unknown) => driver.receive(JSON.stringify(message)) }
}

const assistant = (block: object) => ({ type: 'assistant', uuid: 'u', message: { id: 'm', content: [block] } })
const canUse = (tool_name: string, input: object, more = {}) => ({
  type: 'control_request',
  request_id: 'r',
  request: { subtype: 'can_use_tool', tool_name, input, ...more },
})

/* As the real agents sent them. */
const EVENTS = {
  claude: [
    assistant({ type: 'text', text: 'Hello' }),
    assistant({
      type: 'tool_use',
      id: 'c',
      name: 'Edit',
      input: { file_path: '/a', old_string: 'x', new_string: 'y' },
    }),
    { type: 'user', uuid: 'v', message: { content: [{ type: 'tool_result', tool_use_id: 'c', content: 'ok' }] } },
    { type: 'stream_event', event: { type: 'content_block_delta', index: 0, delta: { text: 'a' } } },
    { type: 'result', is_error: false, modelUsage: { m: { contextWindow: 9 } } },
    canUse('Bash', { command: 'ls' }),
  ],
  codex: [
    { method: 'item/completed', params: { threadId: 't', item: { type: 'agentMessage', id: 'a', text: 'Hello' } } },
    {
      method: 'item/started',
      params: {
        threadId: 't',
        item: { type: 'fileChange', id: 'c', changes: [{ path: '/a', kind: { type: 'add' }, diff: 'x' }] },
      },
    },
    { id: 0, method: 'item/fileChange/requestApproval', params: { threadId: 't', itemId: 'c' } },
    {
      method: 'turn/completed',
      params: { threadId: 't', turn: { id: 'n', status: 'failed', error: { message: 'No' } } },
    },
  ],
  opencode: [
    {
      type: 'message.part.updated',
      properties: { part: { id: 'a', sessionID: 's', messageID: 'm', type: 'text', text: 'Hello' } },
    },
    {
      type: 'message.part.updated',
      properties: {
        part: {
          id: 'c',
          sessionID: 's',
          messageID: 'm',
          type: 'tool',
          tool: 'edit',
          state: { status: 'completed', input: {}, metadata: { diff: '@@' } },
        },
      },
    },
    {
      type: 'permission.asked',
      properties: { id: 'p', sessionID: 's', permission: 'bash', metadata: { command: 'ls' } },
    },
    { type: 'session.status', properties: { sessionID: 's', status: { type: 'busy' } } },
  ],
}

/** The event with one of its values, however deep, replaced. */
function spoiled(value: any, path: number[], junk: unknown): unknown {
  const keys = value && typeof value === 'object' ? Object.keys(value) : []
  const key = keys[(path[0] ?? NaN) % keys.length]
  return key === undefined
    ? junk
    : Object.assign(structuredClone(value), { [key]: spoiled(value[key], path.slice(1), junk) })
}

test.for(['claude', 'codex', 'opencode'] as const)(
  'a malformed event of %s does not keep the next from being read',
  (agent) => {
    const junk = fc.oneof(fc.jsonValue({ maxDepth: 1 }), fc.constantFrom('constructor', '__proto__', undefined))
    const bad = fc.tuple(
      fc.constantFrom<object>(...EVENTS[agent]),
      fc.array(fc.nat(), { maxLength: 6, minLength: 1 }),
      junk,
    )
    const goesOn = (events: [object, number[], unknown][]) => {
      const all = agent === 'opencode' ? linked() : driving(agent)
      const server = new ServerEvents(all.link, { sessionId: 's', windows: {}, authors: [], parents: {} })
      const hear = 'hear' in all ? (all as ReturnType<typeof driving>).hear : (event: unknown) => server.take(event)
      for (const event of events) hear(spoiled(...event))
      hear(EVENTS[agent][0])
      expect(all.items.all.map(gist)).toContain('reply: Hello')
    }
    return fc.assert(fc.property(fc.array(bad), goesOn))
  },
)

test.for([
  [
    'claude',
    { type: 'control_request', request_id: 'r', request: { subtype: 'new' } },
    { response: { subtype: 'error' } },
  ],
  ['codex', { id: 7, method: 'item/new/request', params: {} }, { id: 7, error: {} }],
] as const)('%s is not left waiting on a request that is not known', ([agent, request, refusal]) => {
  const { driver, hear, written, asked } = driving(agent)
  driver.receive('Warning: not JSON')
  hear(request)
  expect([written, asked]).toMatchObject([[refusal], []])
})

test("a permission shows all of Claude Code's arguments, and allows more than the one call only when asked to", async () => {
  const { driver, hear, written, asked } = driving('claude')
  const rule = {
    type: 'addRules',
    rules: [{ toolName: 'Bash', ruleContent: 'ls *' }],
    behavior: 'allow',
    destination: 'session',
  }
  hear(
    canUse(
      'Bash',
      { command: 'ls', dangerouslyDisableSandbox: true },
      { permission_suggestions: [{ type: 'new', destination: 'session' }, rule] },
    ),
  )
  expect(asked).toMatchObject([
    {
      tool: { subject: 'ls', input: 'dangerouslyDisableSandbox: true' },
      wider: [{ id: 'always-2', description: expect.stringContaining('Bash(ls *)') }],
    },
  ])
  await driver.answer(asked[0]!, { type: 'allow' })
  await driver.answer(asked[0]!, { type: 'allow', wider: 'always-2' })
  expect(written.map(({ response }) => response.response.updatedPermissions)).toEqual([undefined, [rule]])
})

test("Codex's edit is shown whole in its permission, however long", () => {
  const { hear, asked, items } = driving('codex')
  const changes = [{ path: '/a', kind: { type: 'add' }, diff: `${'line\n'.repeat(50_000)}last` }]
  hear({ method: 'item/started', params: { threadId: 't', item: { type: 'fileChange', id: 'c', changes } } })
  hear(EVENTS.codex[2])
  expect(items.all).toMatchObject([{ cut: true }])
  expect(asked).toMatchObject([{ tool: { diffs: [{ change: 'added', patch: expect.stringMatching(/\+last$/) }] } }])
})

test("Codex's permission for an MCP tool shows that call, and not another that is under way", () => {
  const { hear, asked } = driving('codex')
  const item = { type: 'commandExecution', id: 'c', command: 'ls' }
  hear({ method: 'item/started', params: { threadId: 't', item } })
  const call = { tool_name: 'close', tool_params: { target: 'Lead' } }
  const params = { serverName: 'callsign', message: 'Allow?', requestedSchema: {}, _meta: call }
  hear({ id: 0, method: 'mcpServer/elicitation/request', params })
  expect(asked).toMatchObject([{ tool: { name: 'callsign.close', input: 'target: Lead' } }])
})

test("Claude Code's tasks are shown as a list of to-dos", () => {
  const { hear, items } = driving('claude')
  hear(assistant({ type: 'tool_use', id: 'a', name: 'TaskCreate', input: { subject: 'Test it' } }))
  const result = { type: 'tool_result', tool_use_id: 'a', content: 'Made' }
  hear({
    type: 'user',
    uuid: 'v',
    message: { content: [result] },
    tool_use_result: { task: { id: '1', subject: 'Test it' } },
  })
  hear(assistant({ type: 'tool_use', id: 'b', name: 'TaskUpdate', input: { taskId: '1', status: 'completed' } }))
  expect(items.all.map(({ todos }) => todos)).toEqual([
    [{ text: 'Test it', status: 'pending' }],
    [{ text: 'Test it', status: 'done' }],
  ])
})
