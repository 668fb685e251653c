import { execFileSync } from 'node:child_process'
import { expect, test } from 'vitest'
import { suggestBranch } from '../../src-shared/branch-suggestion.ts'

test.each([
  ['Please fix the login redirect loop, and add a test', 'fix-login-redirect-loop'],
  ["Why doesn't `npm ci` work?\r\nIt says ENOENT", 'why-doesnt-npm-ci'],
  ['Fix https://github.com/acme/shop/issues/123', 'fix-123'],
  ['Réparer la création', 'reparer-la-creation'],
  ['Исправь ошибку входа', 'исправь-ошибку-входа'],
  ['लॉगिन ठीक करो', 'लॉगिन-ठीक-करो'],
  ['ログイン画面の無限のリダイレクトを修正してください', 'ログイン画面の無限のリダイレクト'],
  ['Internationalisation documentation reorganisation', 'internationalisation'],
  ['x'.repeat(5000), 'x'.repeat(32)],
  ['Can you do it', 'can-you-do-it'],
  ['--force ../a.lock @{1} ~^:', 'force-lock-1'],
  ['🔥 ?!', 'task'],
  ['HEAD', 'head-task'],
  ['deadbeef', 'deadbeef-task'],
])('a prompt gives a short branch that git takes (%#)', (prompt, branch) => {
  expect(suggestBranch(prompt, [])).toBe(branch)
  execFileSync('git', ['check-ref-format', '--branch', branch])
})

test('a suggestion stands beside the names that are taken, whatever their case or slashes', () => {
  expect(suggestBranch('Fix', ['FIX', 'fix-2/old', 'fix-3-claude'])).toBe('fix-3')
  expect(suggestBranch('Fix', ['fix', 'fix-codex'], ['claude', 'codex'])).toBe('fix-2')
  expect(suggestBranch('Fix', ['fix-claude-2'], ['claude', 'claude'])).toBe('fix-2')
})
