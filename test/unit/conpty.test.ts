import { execFileSync } from 'node:child_process'
import { EventEmitter, once } from 'node:events'
import { constants, mkdtempSync, openSync, rmSync } from 'node:fs'
import { createRequire } from 'node:module'
import { createServer, Socket } from 'node:net'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { afterEach, expect, onTestFinished, test, vi } from 'vitest'
import { PtyProcess } from '../../src-host/ptys/pty-process.ts'

/* node-pty's own JavaScript for Windows runs here. The test plays its native module, and the console at its two pipes. */

const require = createRequire(import.meta.url)
const native = { startProcess: vi.fn(), connect: vi.fn(), kill: vi.fn() }
require('node-pty/lib/utils.js').loadNativeModule = () => ({ module: native })
const { WindowsTerminal } = require('node-pty/lib/windowsTerminal.js')
let terminal: any
vi.mock('node-pty', () => ({ spawn: (...args: unknown[]) => (terminal = new WindowsTerminal(...args)) }))

afterEach(() => void vi.unstubAllGlobals())

async function start() {
  const folder = mkdtempSync(join(tmpdir(), 'callsign-test-'))
  const [conin, conout] = [join(folder, 'in'), join(folder, 'out')]
  execFileSync('mkfifo', [conin])
  const input = new Socket({ fd: openSync(conin, constants.O_RDONLY | constants.O_NONBLOCK), writable: false })
  const server = createServer().listen(conout)
  onTestFinished(() => {
    server.close()
    input.destroy()
    rmSync(folder, { recursive: true })
  })
  native.startProcess.mockReturnValue({ fd: -1, pty: 1, conin, conout })
  native.connect.mockReturnValue({ pid: 4242 })

  const screen = Object.assign(new EventEmitter(), {
    size: { cols: 80, rows: 24 },
    backlog: 0,
    text: '',
    write: (data: string) => (screen.text += data),
    capture: async () => ({}),
  })
  vi.stubGlobal('process', Object.create(process, { platform: { value: 'win32' } }))
  const pty = new PtyProcess({ file: 'codex.exe', args: [], cwd: folder, env: {} }, screen as any)
  const [output] = (await once(server, 'connection')) as [Socket]
  output.write('up ')
  await expect.poll(() => screen.text).toBe('up ')
  const exit: (code: number) => void = native.connect.mock.lastCall!.at(-1)
  return { pty, screen, input: input.resume(), output, exit }
}

test("a pane gets node-pty's own ConPTY", async () => {
  const { pty, output, exit } = await start()
  expect(native.startProcess.mock.lastCall!.at(-1)).toBe(true)
  exit(0)
  output.end()
  await pty.exited
})

test('when the program ends, whatever still holds its console is hung up on, and no output is lost', async () => {
  const { pty, screen, input, output, exit } = await start()
  const hungUp = once(input, 'end')
  exit(3)
  await hungUp
  pty.write('too late')
  output.end('last words')
  expect(await pty.exited).toEqual({ code: 3, signalled: false })
  expect(screen.text).toBe('up last words')
})

test("a console that closes a moment before its program's exit loses neither the code nor the core", async () => {
  const { pty, input, output, exit } = await start()
  await once(input.destroy(), 'close')
  pty.write('unheard')
  output.end()
  await new Promise((resolve) => terminal.onExit(resolve))
  exit(3)
  expect(await pty.exited).toEqual({ code: 3, signalled: false })
})
