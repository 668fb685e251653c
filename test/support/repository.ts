import { execFileSync } from 'node:child_process'
import { lstatSync, mkdirSync, readdirSync, readFileSync, readlinkSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import type { Sandbox } from './sandbox.ts'

/** Real git, in one checkout of the sandbox. */
export class Checkout {
  readonly box: Sandbox
  readonly path: string

  constructor(box: Sandbox, path: string) {
    this.box = box
    this.path = path
  }

  /** With one commit on `main`, which ignores `.env`, `build/` and `node_modules`. */
  static init(box: Sandbox, path = box.project) {
    box.write('home/.gitconfig', '[user]\nname = Test\nemail = test@example.com\n[protocol "file"]\nallow = always\n')
    mkdirSync(path, { recursive: true })
    const repo = new Checkout(box, path)
    repo.git('init', '-b', 'main')
    repo.commit({
      'README.md': 'one\ntwo\nthree\n',
      'src/app.js': 'app\n',
      '.gitignore': '.env\nbuild/\nnode_modules\n',
    })
    return repo
  }

  git(...args: string[]) {
    return execFileSync('git', args, { cwd: this.path, env: this.box.env, encoding: 'utf8', stdio: 'pipe' }).trimEnd()
  }

  write(files: Record<string, string>, mode = 0o644) {
    for (const [name, text] of Object.entries(files)) {
      mkdirSync(dirname(join(this.path, name)), { recursive: true })
      writeFileSync(join(this.path, name), text, { mode })
    }
  }

  read(name: string) {
    return readFileSync(join(this.path, name), 'utf8')
  }

  /** Returns its hash. */
  commit(files: Record<string, string>, subject = 'A commit') {
    this.write(files)
    this.git('add', '--', ...Object.keys(files))
    this.git('commit', '-m', subject)
    return this.git('rev-parse', 'HEAD')
  }

  hook(name: string, body: string) {
    this.write({ [`.git/hooks/${name}`]: `#!/bin/sh\n${body}\n` }, 0o755)
  }

  branches() {
    return this.git('for-each-ref', '--format=%(refname:short)', 'refs/heads').split('\n')
  }

  /** Makes one through Callsign, and leaves no pane in it. */
  async worktree(branch: string, ...options: string[]) {
    const { id, cwd } = await this.box.spawn('shell', '--cwd', this.path, '--worktree', branch, ...options)
    await this.box.call('close', { target: id })
    return new Checkout(this.box, cwd)
  }

  list() {
    return this.box.call('worktreeList', { cwd: this.path })
  }

  /** Every file's mode and bytes, and every link's target. */
  contents(folder = ''): Record<string, string> {
    const entries = readdirSync(join(this.path, folder)).filter((name) => folder !== '' || name !== '.git')
    const described = entries.flatMap((entry) => {
      const [name, path] = [join(folder, entry), join(this.path, folder, entry)]
      const stats = lstatSync(path)
      if (stats.isDirectory()) return Object.entries(this.contents(name))
      return [
        [name, stats.isSymbolicLink() ? `-> ${readlinkSync(path)}` : `${stats.mode} ${readFileSync(path, 'latin1')}`],
      ]
    })
    return Object.fromEntries(described)
  }
}
