import { expect, test } from 'vitest'
import { serverArguments, threadOptions } from '../../src-main/agents/codex/chat/arguments.ts'
import { asChat, chatOf } from '../../src-main/sessions/launch/chat-plan.ts'
import { contentOf } from '../../src-main/sessions/launch/programs.ts'
import type { AgentKind } from '../../src-shared/kinds.ts'

const words = (line: string) => line.split(' ').filter(Boolean)

test.for<[AgentKind, string, string, string]>([
  ['claude', '--dangerously-skip-permissions', 'plan', '--permission-mode=plan --allow-dangerously-skip-permissions'],
  ['claude', '--permission-mode acceptEdits --verbose', 'default', '--permission-mode=default --verbose'],
  ['codex', '--yolo --search', 'read-only/on-request', '--search --sandbox=read-only --ask-for-approval=on-request'],
  ['codex', '-s danger-full-access -a never', 'plan', '--sandbox=read-only --ask-for-approval=on-request'],
  ['codex', '--approve-for-me', 'custom', '--approve-for-me'],
  ['opencode', '--agent build --pure', 'plan', '--agent=plan --pure'],
])('%s %s does not win over the permission mode %s', ([agent, args, permissionMode, expected]) => {
  expect(chatOf(agent).withChoices(words(args), { permissionMode })).toEqual(words(expected))
  expect(chatOf(agent).withChoices(words(args), {})).toEqual(words(args))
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
