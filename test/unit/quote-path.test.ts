import { execFileSync } from 'node:child_process'
import { expect, test } from 'vitest'
import { quotePath } from '../../src-shared/quote-path.ts'

test('a shell reads a quoted path back as it was', () => {
  const paths = ['/a b', "/it's", '/back\\slash\\', '/$HOME `x` "y" *', '/日本!']
  const read = execFileSync('sh', ['-c', `printf '%s\\n' ${paths.map(quotePath).join(' ')}`], { encoding: 'utf8' })
  expect(read.trimEnd().split('\n')).toEqual(paths)
})

test('a Windows path keeps its backslashes, and PowerShell expands nothing in it', () => {
  expect(['C:\\My Files\\a.png', "C:\\$x's"].map(quotePath)).toEqual(['"C:\\My Files\\a.png"', "'C:\\$x''s'"])
})
