import { mkdtempSync, readdirSync, readFileSync, rmSync, statSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { newSecret } from '../../src-main/system/ids.ts'
import { log, logError, logTo } from '../../src-main/system/log.ts'

function freshLog() {
  const folder = mkdtempSync(join(tmpdir(), 'callsign-test-'))
  onTestFinished(() => rmSync(folder, { recursive: true }))
  logTo(join(folder, 'core.log'))
  return folder
}

test('a fault is logged with its cause and stack, without what its message quotes', () => {
  const folder = freshLog()
  const token = newSecret()
  try {
    JSON.parse('secret\nprompt')
  } catch (error) {
    logError('parsing', error)
  }
  logError('loading', new Error(`Cannot load http://127.0.0.1/?token=${token}\n    at secret output`))
  const text = readFileSync(join(folder, 'core.log'), 'utf8')
  expect(text).not.toMatch(new RegExp(`secret|prompt|${token}`))
  expect(JSON.parse(text.split('\n')[0]!)).toMatchObject({
    level: 'error',
    doing: 'parsing',
    message: expect.stringContaining('not valid JSON'),
    stack: expect.arrayContaining([expect.stringContaining('log.test.ts')]),
  })
})

test('the log is rotated, and its oldest part dropped', () => {
  const folder = freshLog()
  for (let count = 0; count < 70; count++) log('filler', { count, text: 'x'.repeat(100_000) })
  expect(readdirSync(folder)).toEqual(['core.log', 'core.log.1', 'core.log.2', 'core.log.3'])
  for (const name of readdirSync(folder)) expect(statSync(join(folder, name)).size).toBeLessThan(1_200_000)
  expect(readFileSync(join(folder, 'core.log'), 'utf8')).toContain('"count":69')
})
