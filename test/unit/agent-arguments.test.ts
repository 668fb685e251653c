import { expect, test } from 'vitest'
import { ADAPTERS } from '../../src-main/agents/adapters.ts'
import { reusableArguments, withDefaults } from '../../src-main/agents/flags.ts'
import { ProgramStatus } from '../../src-main/agents/program-status.ts'

test.each([
  ['claude', ['--model', 'opus', 'fix the login'], ['--model', 'opus']],
  [
    'claude',
    ['--verbose', 'fix it', '--add-dir', 'a', 'b', '--model=opus'],
    ['--verbose', '--add-dir', 'a', 'b', '--model=opus'],
  ],
  ['claude', ['--resume', 'id', '--fork-session', '-n', 'Name', '-w', '--ide', '--', '--prompt-like'], ['--ide']],
  ['claude', ['--append-system-prompt', '- be brief'], ['--append-system-prompt', '- be brief']],
  ['codex', ['-c', 'model="x"', 'resume', '--last', '--search', 'go on'], ['-c', 'model="x"', '--search']],
  [
    'opencode',
    ['web', '-m', 'a/b', '--prompt', 'hello', '-s', 'ses_1', '--fork', '--pure'],
    ['web', '-m', 'a/b', '--pure'],
  ],
] as const)('%s started with %j starts again with %j', (kind, args, kept) => {
  expect(reusableArguments([...args], ADAPTERS[kind].flagRules)).toEqual(kept)
})

test("Codex gets Callsign's flags after a subcommand, and before the user's own", () => {
  const argv = (...args: string[]) => ADAPTERS.codex.argv({ args, cwd: '/', env: {}, folder: '/' }, ['--ours'])
  expect(argv('-m', 'fork', 'a prompt')).toEqual(['--ours', '-m', 'fork', 'a prompt'])
  expect(argv('-m', 'x', 'fork', 'id')).toEqual(['fork', '--ours', '-m', 'x', 'id'])
})

test("another app's status, and a part of the app that is only working, do not set the state", () => {
  const status = new ProgramStatus('codex')
  const reports = [
    'blocked:app=codex:id=startup/trust',
    'idle:app=codex',
    'clear:id=startup/trust',
    'working:app=claude-code',
    'working:app=codex:id=child',
  ]
  expect(reports.map((report) => status.read(`state=${report}`).state)).toEqual([
    'blocked',
    'blocked',
    'idle',
    undefined,
    'idle',
  ])
})

test("an error's message is read whatever its base64 holds", () => {
  const error = 'API Error: 400 >>> ??? ~'
  expect(new ProgramStatus('claude-code').read(`state=error:app=claude-code:msg=${btoa(error)}`)).toEqual({
    state: 'idle',
    ended: { outcome: 'failed', error },
  })
})

test('a default that chooses a conversation gives way to the one that is asked for', () => {
  const defaults = ['--continue', '--model', 'opus']
  const { flagRules } = ADAPTERS.claude
  expect(withDefaults(defaults, [], flagRules, false)).toEqual(defaults)
  expect(withDefaults(defaults, [], flagRules, true)).toEqual(['--model', 'opus'])
  expect(withDefaults(defaults, ['-r', 'id'], flagRules, false)).toEqual(['--model', 'opus', '-r', 'id'])
  expect(withDefaults(['resume', '--last', '--search'], [], ADAPTERS.codex.flagRules, true)).toEqual(['--search'])
})

test('a default worktree or conversation holds beside a flag that chooses none', () => {
  const [claude, codex] = [ADAPTERS.claude.flagRules, ADAPTERS.codex.flagRules]
  expect(withDefaults(['--worktree'], ['--name', 'Mine'], claude, false)).toEqual(['--worktree', '--name', 'Mine'])
  expect(withDefaults(['--continue'], ['--fork-session'], claude, false)).toEqual(['--continue', '--fork-session'])
  const own = ['-s', 'read-only', '-i', 'shot.png']
  expect(withDefaults(['--worktree'], own, codex, false)).toEqual(['--worktree', ...own])
})

test("Claude Code's config folder is read only from a transcript that lies in one", () => {
  const configFor = (transcript_path: string) => {
    const event = { session_id: 'id', hook_event_name: 'SessionStart', transcript_path }
    return ADAPTERS.claude.identity?.readReport?.({ event, pid: 1 }, { HOME: '/home/me' })?.config
  }
  expect(configFor('/accounts/work/projects/-shop/id.jsonl')).toEqual({ CLAUDE_CONFIG_DIR: '/accounts/work' })
  expect(configFor('/home/me/Downloads/id.jsonl')).toBeUndefined()
})
