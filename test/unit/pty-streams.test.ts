import { spawn } from 'node-pty'
import { createHash } from 'node:crypto'
import { setTimeout as sleep } from 'node:timers/promises'
import { expect, test } from 'vitest'
import { PtyInput, readToTheEnd } from '../../src-host/ptys/pty-streams.ts'

function run(script: string) {
  const pty = spawn('/bin/sh', ['-c', script], { env: { PATH: '/usr/bin:/bin' } })
  let output = ''
  readToTheEnd(pty, (data) => (output += data))
  const ended = new Promise<string>((resolve) => pty.onExit(() => resolve(output)))
  const printed = (text: string) => expect.poll(() => output).toContain(text)
  return { pty, input: new PtyInput(pty), ended, printed }
}

// On macOS a program cannot finish exiting until its output has been read.
test.skipIf(process.platform !== 'linux')('a program that exits while its PTY is paused loses no byte', async () => {
  const text = '日本語'.repeat(1000)
  const { pty, ended } = run(`printf %s ${text}`)
  pty.pause()
  expect(await ended).toBe(text)
})

test('input waits for a program that is not reading, and arrives whole and in order', async () => {
  const pieces = Array.from({ length: 50 }, (_, index) => `${index}é`.repeat(10_000))
  const sent = Buffer.from(pieces.join(''))
  const { input, ended, printed } = run(`stty raw -echo; echo ready; sleep 0.3; head -c ${sent.length} | shasum`)
  await printed('ready')
  for (const piece of pieces) input.write(piece)
  expect(await ended).toContain(createHash('sha1').update(sent).digest('hex'))
})

test('input left waiting at an exit is dropped, and never reaches the next PTY', async () => {
  const first = run('stty raw -echo; echo ready; sleep 0.5')
  await first.printed('ready')
  for (let count = 0; count < 11_000; count++) first.input.write('left over '.repeat(10))
  expect(first.input.isClogged).toBe(true)
  await first.ended
  const next = run('read -r line')
  await expect.poll(() => first.input.isClogged).toBe(false)
  await sleep(100)
  next.input.write('own\r')
  expect(await next.ended).toBe('own\r\n')
})
