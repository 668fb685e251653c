import { expect, test } from 'vitest'
import type { ChatChoices } from '../../src-main/agents/chat.ts'
import { serverArguments, threadOptions } from '../../src-main/agents/codex/chat/arguments.ts'
import { firstChoices } from '../../src-main/agents/opencode/chat/choices.ts'
import { asChat, chatOf } from '../../src-main/sessions/launch/chat-plan.ts'
import { contentOf } from '../../src-main/sessions/launch/programs.ts'
import type { AgentKind } from '../../src-shared/kinds.ts'

const words = (line: string) => line.split(' ').filter(Boolean)

const BY_USER = '--config=approvals_reviewer="user"'
const READ_ONLY = `${BY_USER} --sandbox=read-only --ask-for-approval=on-request`

test.for<[AgentKind, string, string, string]>([
  ['claude', '--dangerously-skip-permissions', 'plan', '--permission-mode=plan --allow-dangerously-skip-permissions'],
  ['claude', '--permission-mode acceptEdits --verbose', 'default', '--permission-mode=default --verbose'],
  ['codex', '--yolo --search', 'read-only/on-request', `--search ${READ_ONLY}`],
  ['codex', '-s danger-full-access -a never', 'plan', READ_ONLY],
  [
    'codex',
    '--yolo',
    'workspace-write/on-request/auto_review',
    '--config=approvals_reviewer="auto_review" --sandbox=workspace-write --ask-for-approval=on-request',
  ],
  ['codex', '--yolo', 'custom/on-request', READ_ONLY],
  ['codex', '--yolo', '@mine/custom', `${BY_USER} --config=default_permissions="mine"`],
  ['opencode', '--agent build --pure', 'plan', '--agent=plan --pure'],
])('%s %s does not win over the permission mode %s', ([agent, args, permissionMode, expected]) => {
  expect(chatOf(agent).withChoices(words(args), { permissionMode })).toEqual(words(expected))
  expect(chatOf(agent).withChoices(words(args), {})).toEqual(words(args))
})

const RULE = '────────'

test.for<[AgentKind, string[], ChatChoices]>([
  ['claude', [RULE, '❯', RULE, '  ⏸ plan mode on (shift+tab to cycle)'], { permissionMode: 'plan' }],
  ['claude', [RULE, '❯', RULE, '  ⏸ manual mode on · ? for shortcuts'], { permissionMode: 'default' }],
  ['claude', ['⏵⏵ auto mode on', RULE, '❯', RULE, '  ⏵⏵ bypass permissions on'], { permissionMode: 'given' }],
  ['codex', ['• Permission selection requested: Read Only', '›'], { permissionMode: 'read-only/on-request' }],
  ['codex', ['›', '  ? for shortcuts    Plan mode (shift+tab to cycle)', ''], { permissionMode: 'plan' }],
  ['codex', ['›'], { permissionMode: 'given' }],
  [
    'opencode',
    ['  ┃  Plan · GPT 5 OpenAI · high     Context', '  ╹▀▀▀'],
    { permissionMode: 'plan', model: 'GPT 5 OpenAI' },
  ],
  ['opencode', ['  ┃  Build · a b', '  ┃', '  ╹▀▀▀'], { permissionMode: 'given' }],
])(
  'what was chosen in the terminal of %s is read before any turn has saved it: %j',
  async ([agent, screen, chosen]) => {
    const traces = { env: {}, args: [], screen, given: { permissionMode: 'given' } }
    expect(await chatOf(agent).terminalChoices(traces)).toEqual(chosen)
  },
)

test("the labels on OpenCode's screen win over what its conversation last had", () => {
  const choices = { permissionMode: 'review auto', model: 'GPT 5 OpenAI' }
  const start = { args: chatOf('opencode').withChoices([], choices), choices, cwd: '/w', env: {} }
  const models = [{ id: 'openai/gpt-5', label: 'GPT 5', description: 'OpenAI' }]
  const offer = { models, permissionModes: ['build', 'Review'].map((id) => ({ id, label: id })), commands: [] }
  expect(firstChoices(start, offer, { permissionMode: 'build', model: 'a/b' })).toEqual({
    permissionMode: 'Review',
    model: 'openai/gpt-5',
  })
})

test("Codex's flags reach its app server as settings, and one that cannot is refused", () => {
  const args = words('-m other -s read-only --add-dir /a -c x=1 --no-alt-screen')
  expect(serverArguments(args)).toEqual(words('-c x=1 -c sandbox_workspace_write.writable_roots=["/a"]'))
  expect(threadOptions({ args, cwd: '/w', choices: {}, env: {} })).toEqual({
    model: 'other',
    sandbox: 'read-only',
    cwd: '/w',
  })
  expect(() => serverArguments(words('--profile safe'))).toThrow('--profile only in a terminal')
})

test.for<[AgentKind, string, string]>([
  ['claude', '--model opus --continue', '--continue'],
  ['claude', '--verbose hello', 'hello'],
  ['claude', '--help', '--help'],
  ['codex', 'resume --last', 'resume'],
])('a chat of %s refuses %s', ([agent, args, named]) => {
  expect(() => asChat(contentOf(agent, words(args), {}), words(args))).toThrow(`"${named}"`)
})
