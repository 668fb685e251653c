import { spawn } from 'node-pty'
import { execFileSync } from 'node:child_process'
import { join } from 'node:path'
import type { Size } from '../../src-shared/protocol.ts'
import type { BenchBox } from './measure.ts'
import { SIZE } from './work.ts'

/** A server of its own, with Callsign's scrollback and no status line. */
export class Tmux {
  readonly #box: BenchBox
  readonly #flags: string[]
  readonly #size: Size

  constructor(box: BenchBox, command: string[], size = SIZE) {
    const config = box.write('tmux.conf', 'set -g history-limit 10000\nset -g status off\nset -g escape-time 0\n')
    this.#box = box
    this.#size = size
    this.#flags = ['-S', join(box.root, `tmux-${process.hrtime.bigint()}`), '-f', config]
    this.run('new-session', '-d', '-x', String(size.cols), '-y', String(size.rows), ...command)
  }

  get pid() {
    return Number(this.run('display', '-p', '#{pid}'))
  }

  run(...args: string[]) {
    return execFileSync('tmux', [...this.#flags, ...args], { env: this.#box.env, encoding: 'utf8' })
  }

  /** Its output is read and drawn by nothing, which favours tmux. */
  attach() {
    return spawn('tmux', [...this.#flags, 'attach'], {
      ...this.#size,
      env: { ...this.#box.env, TERM: 'xterm-256color' },
    })
  }

  [Symbol.dispose]() {
    this.run('kill-server')
  }
}
