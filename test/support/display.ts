import { execFile, spawn, type ChildProcess } from 'node:child_process'
import { once } from 'node:events'
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { createInterface } from 'node:readline'
import type { Readable } from 'node:stream'
import { promisify } from 'node:util'

export const SCREEN = { x: 0, y: 0, width: 1600, height: 1000 }
/** As under a panel, so that a maximised window is smaller than a full-screen one. */
export const WORK_AREA = { x: 0, y: 30, width: 1600, height: 970 }

/** With no keys bound, since Openbox's own take Alt+Shift+arrows. */
const OPENBOX_CONFIG = `<openbox_config xmlns="http://openbox.org/3.4/rc">
  <margins><top>${WORK_AREA.y}</top></margins>
  <theme><animateIconify>no</animateIconify></theme>
  <keyboard></keyboard>
</openbox_config>`

export async function firstLine(input: Readable | null) {
  for await (const line of createInterface({ input: input! })) return line
  throw new Error('The program ended before it was ready.')
}

export async function end(program: ChildProcess) {
  if (program.kill('SIGTERM')) await once(program, 'exit')
}

/** An X display with a window manager. Its keys, pointer and clipboard are the system's own, and not Playwright's. */
export class Display {
  readonly #home = mkdtempSync(join(tmpdir(), 'callsign-display-'))
  readonly #programs: ChildProcess[] = []
  name = ''

  static async start() {
    const display = new Display()
    // On an abstract socket alone: in a network namespace it could otherwise replace the file of the user's own display.
    const sockets = ['-displayfd', '1', '-nolisten', 'tcp', '-nolisten', 'unix']
    const screen = ['-screen', '0', `${SCREEN.width}x${SCREEN.height}x24`, '-noreset']
    display.name = `:${await display.#start('Xvfb', [...sockets, ...screen])}`
    writeFileSync(join(display.#home, 'rc.xml'), OPENBOX_CONFIG)
    await display.#start('openbox', ['--config-file', join(display.#home, 'rc.xml'), '--startup', 'echo ready'])
    return display
  }

  get #env() {
    return { PATH: process.env['PATH'], HOME: this.#home, DISPLAY: this.name, LANG: 'C.UTF-8' }
  }

  #start(program: string, args: string[]) {
    const child = spawn(program, args, { env: this.#env, stdio: ['ignore', 'pipe', 'ignore'] })
    this.#programs.unshift(child)
    return firstLine(child.stdout)
  }

  async run(program: string, ...args: (string | number)[]) {
    return (await promisify(execFile)(program, args.map(String), { env: this.#env })).stdout
  }

  /** In xdotool's spelling, such as `ctrl+shift+r`. */
  press(...keys: string[]) {
    return this.run('xdotool', 'key', ...keys)
  }

  type(text: string) {
    return this.run('xdotool', 'type', '--', text)
  }

  /** Empty while no program owns it. */
  clipboard() {
    return this.run('xclip', '-out', '-selection', 'clipboard').catch(() => '')
  }

  async stop() {
    for (const program of this.#programs) await end(program)
    rmSync(this.#home, { recursive: true, force: true })
  }
}
