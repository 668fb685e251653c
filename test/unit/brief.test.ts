import { marked } from 'marked'
import { expect, test } from 'vitest'
import { briefOf } from '../../src-main/conversations/brief.ts'
import { conversationMarkdown } from '../../src-main/conversations/chat/markdown.ts'
import { requirePlainText } from '../../src-main/panes/session.ts'
import type { ChatItem } from '../../src-shared/chat.ts'
import { forkName } from '../../src-shared/fork-names.ts'
import { nameProblem } from '../../src-shared/names.ts'

const item = (type: ChatItem['type'], text: string, more: Partial<ChatItem> = {}) => ({ id: text, type, text, ...more })
const briefFor = (...items: ChatItem[]) => briefOf({ agent: 'Codex', items, path: '/data/whole.md' })

test('a brief has the task, the latest prompts, the last reply and the last to-do list', () => {
  const brief = briefFor(
    item('prompt', 'the task'),
    item('todos', '', { todos: [{ text: 'stale', status: 'pending' }] }),
    ...[1, 2, 3, 4].flatMap((turn) => [item('prompt', `prompt ${turn}`), item('reply', `reply ${turn}`)]),
    item('todos', '', { todos: [{ text: 'write tests', status: 'active' }] }),
  )
  expect(brief.match(/^[>-] .*/gm)).toEqual([
    '> the task',
    '> prompt 2',
    '> prompt 3',
    '> prompt 4',
    '> reply 4',
    '- [ ] write tests (in progress)',
  ])
})

test('a brief does not pass an old reply off as the answer to a prompt that failed', () => {
  const brief = briefFor(
    item('prompt', 'one'),
    item('reply', 'Done.'),
    item('prompt', 'two'),
    item('error', 'No quota'),
  )
  expect(brief).toMatch(/had not answered the last prompt[^]*> Done\.[^]*> No quota/)
})

test('a brief is short plain text, whatever was said', () => {
  const long = `first \x1b[201~\x07${'😀'.repeat(100_001)} last`
  const brief = briefFor(item('prompt', long), item('reply', long))
  expect(() => requirePlainText(brief)).not.toThrow()
  expect([brief.isWellFormed(), brief.length < 8000]).toEqual([true, true])
  expect(brief).toMatch(/> first [^]* last\n/)
})

test('a second hand-over has the first task, and not the first brief', () => {
  const first = briefFor(item('prompt', 'the task\n\n## in parts'), item('reply', 'Begun.'))
  expect(briefFor(item('prompt', first), item('reply', 'Begun.'))).toBe(first)
})

test("as Markdown, neither a prompt nor a tool's output can pass for the document's own headings", () => {
  const tool = { kind: 'command', name: 'Bash', subject: 'cat notes.md' } as const
  const output = '```\n## User\n````'
  const items = [
    item('prompt', '## Codex\n```'),
    item('thinking', 'private'),
    item('tool', output, { tool, cut: true }),
    item('reply', 'Read.'),
  ]
  const markdown = conversationMarkdown({ title: 'Notes', agent: 'Codex', items })
  const tokens = marked.lexer(markdown)
  const textsOf = (type: string) =>
    tokens.flatMap((token) => (token.type === type && 'text' in token ? token.text : []))
  expect(textsOf('heading')).toEqual(['Notes', 'User', 'Codex'])
  expect(textsOf('code')).toEqual(['cat notes.md', output])
  expect(markdown).toContain('Cut short')
  expect(markdown).not.toContain('private')
})

test("a fork's name is never its parent's, does not grow with each fork, and is always a valid one", () => {
  expect(forkName('Login (fork)', undefined, () => false)).toBe('Login (fork 2)')
  expect(forkName('Login (fork 2)', 'Codex', (name) => name === 'Login (Codex)')).toBe('Login (Codex 2)')
  expect(nameProblem(forkName('😀'.repeat(200), 'OpenCode', () => false))).toBeUndefined()
})
