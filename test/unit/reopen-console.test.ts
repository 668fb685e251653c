import { spawn } from 'node-pty'
import { readFileSync } from 'node:fs'
import { expect } from 'vitest'
import { readToTheEnd } from '../../src-host/ptys/pty-streams.ts'
import { test } from '../integration/fixtures.ts'
import type { Sandbox } from '../support/sandbox.ts'

/** Runs on a terminal. /dev/null stands for the console that Node does not know for one: a device, and no TTY. */
function run(box: Sandbox, redirection: string, device = '/dev/tty') {
  const program = box.write(
    'program.mjs',
    `import { reopenConsole } from '${new URL('../../src-cli/output/reopen-console.ts', import.meta.url)}'
    reopenConsole('${device}')
    console.log('名前 ' + process.stdout.columns)
    console.error('fault')`,
  )
  const script = `node ${program} ${redirection}; echo "code $?"`
  const pty = spawn('/bin/sh', ['-c', script], { cols: 97, cwd: box.root, env: box.env })
  let output = ''
  readToTheEnd(pty, (data) => (output += data))
  return new Promise<string>((resolve) => pty.onExit(() => resolve(output)))
}

test('output for a console that Node does not recognise reaches it as a terminal', async ({ stopped: box }) => {
  expect(await run(box, '>/dev/null 2>&1')).toBe('名前 97\r\nfault\r\ncode 0\r\n')
})

test('a file or a pipe keeps its output, and having no console is no fault', async ({ stopped: box }) => {
  expect(await run(box, '2>errors | sed s/^/piped:/')).toBe('piped:名前 undefined\r\ncode 0\r\n')
  expect(readFileSync(`${box.root}/errors`, 'utf8')).toBe('fault\n')
  expect(await run(box, '>/dev/null', '/dev/no-console')).toBe('fault\r\ncode 0\r\n')
})
