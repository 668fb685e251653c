import * as fc from 'fast-check'
import { existsSync, readdirSync, readFileSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { expect } from 'vitest'
import type { CoreClient } from '../../src-client/socket-client.ts'
import { Checkout } from '../support/repository.ts'
import { isRunning, type Sandbox } from '../support/sandbox.ts'
import { test } from './fixtures.ts'

/** The git commands that change something. Each gives two moments: just before it, and just after. */
const WRITING = ['worktree add', 'worktree remove', 'update-ref', 'checkout-index', 'branch', 'add', 'commit', 'merge']
/** How many of an operation's other moments are tried. CALLSIGN_TEST_EVERY_MOMENT=1 tries them all. */
const SAMPLED = process.env['CALLSIGN_TEST_EVERY_MOMENT'] ? Infinity : 3

/** Loaded into the core. It makes a moment of the instant after each change that the core itself makes to a folder. */
const AFTER_EACH_WRITE = `
const fs = require('node:fs')
const [armed, moments] = [__dirname + '/armed', __dirname + '/moments']
for (const name of ['cp', 'copyFile', 'mkdir', 'rename', 'rm', 'rmdir', 'writeFile']) {
  const real = fs.promises[name]
  fs.promises[name] = async (path, ...rest) => {
    const result = await real(path, ...rest)
    if (!String(path).includes('/home/') || !fs.existsSync(armed)) return result
    fs.appendFileSync(moments, name + '\\n')
    const passed = fs.readFileSync(moments, 'utf8').split('\\n').length - 1
    if (fs.readFileSync(armed, 'utf8') === process.pid + ' ' + passed + '\\n') process.kill(process.pid, 'SIGKILL')
    return result
  }
}
require('node:module').syncBuiltinESMExports()`

/** A core that can be killed at the nth moment of an operation: around a git command, in a checkout, or after a write. */
class Trap {
  readonly box: Sandbox
  readonly repo: Checkout
  client!: CoreClient
  #pid = 0

  constructor(box: Sandbox) {
    this.box = box
    this.repo = Checkout.init(box)
    const [armed, moments] = [join(box.root, 'armed'), join(box.root, 'moments')]
    box.script(
      'moment',
      `read -r pid nth 2>/dev/null < ${armed} || exit 0
       echo "$1" >> ${moments}
       [ $(wc -l < ${moments}) -ne $nth ] || { kill -9 $pid; exit 1; }`,
    )
    box.script(
      'git',
      `case "$*" in ${WRITING.map((words) => `*' ${words} '*`).join('|')}) ;; *) exec /usr/bin/git "$@" ;; esac
       moment git || exit; /usr/bin/git "$@"; code=$?; moment git; exit $code`,
    )
    this.repo.commit({ '.gitattributes': 'src/app.js filter=trap\n', '.worktreeinclude': '.env\n' })
    this.repo.git('config', 'filter.trap.smudge', 'moment "in git" || sleep 600; cat')
    this.repo.write({ '.env': 'KEY=1' })
  }

  async serve() {
    const NODE_OPTIONS = `--require ${this.box.write('trap.cjs', AFTER_EACH_WRITE)}`
    this.#pid = (await this.box.startCore({ NODE_OPTIONS })).pid
    this.client = await this.box.connect()
  }

  /** Runs it to its end, or kills the core at the nth moment and starts another. Returns the moments that were passed. */
  async run(operation: () => Promise<unknown>, nth = 0) {
    const [moments, armed] = [this.box.write('moments', ''), this.box.write('armed', `${this.#pid} ${nth}\n`)]
    await (nth === 0 ? operation() : expect(operation()).rejects.toMatchObject({ failure: { code: 'NOT_RUNNING' } }))
    rmSync(armed)
    if (nth > 0) {
      await expect.poll(() => isRunning(this.#pid)).toBe(false)
      await this.serve()
    }
    return readFileSync(moments, 'utf8').trimEnd().split('\n')
  }

  open(branch: string) {
    const setup = 'echo ran >> "$CALLSIGN_CHECKOUT/../setups-${PWD##*/}"'
    return this.client.call('spawn', { kind: 'shell', cwd: this.repo.path, worktree: branch, setup, args: ['true'] })
  }

  async make(branch: string) {
    const { id, cwd } = await this.open(branch)
    await this.ended(id)
    return { id, tree: new Checkout(this.box, cwd) }
  }

  ended(target: string) {
    return this.client.call('wait', { target, state: ['exited'] })
  }

  setupsOf(branch: string) {
    return readFileSync(join(this.box.home, `setups-${branch}`), 'utf8').split('\n').length - 1
  }

  /** What is listed of a branch, having checked that git agrees and that nothing else is left in the repository. */
  async listed(branch: string) {
    const { worktrees, gone } = await this.client.call('worktreeList', { cwd: this.repo.path })
    const registered = this.repo.git('worktree', 'list', '--porcelain').match(/(?<=^worktree ).*/gm) ?? []
    expect(worktrees.map(({ path }) => path).sort()).toEqual(registered.sort())
    const ids = gone.flatMap(({ savedId }) => savedId ?? [])
    const folder = join(this.repo.path, '.git/callsign-removed')
    expect(existsSync(folder) ? readdirSync(folder).sort() : []).toEqual(ids)
    expect(this.repo.git('for-each-ref', '--format=%(refname:lstrip=3)', 'refs/callsign/removed')).toBe(ids.join('\n'))
    const own = [...worktrees, ...gone].filter(({ path }) => path.endsWith(`/${branch}`))
    return own.map((one) => (worktrees.includes(one) ? 'present' : 'savedId' in one ? 'saved' : 'gone')).join()
  }

  call<N extends 'worktreeRemove' | 'worktreeRestore' | 'worktreeForget'>(name: N, branch: string) {
    const force = name === 'worktreeRestore' ? {} : { force: true }
    return this.client.call(name as 'worktreeRemove', { cwd: this.repo.path, branch, ...force })
  }
}

const workIn = (tree: Checkout) => [
  tree.contents(),
  tree.git('diff', '--cached'),
  tree.git('status', '--short', '--branch'),
]

async function withWork(trap: Trap, branch: string) {
  const { tree } = await trap.make(branch)
  tree.write({ 'README.md': 'staged' })
  tree.git('add', '.')
  tree.write({ 'README.md': 'edited', draft: 'untracked', '.env': 'ignored' })
  return tree
}

/** Whether it is in place or saved, the work is there once and whole. */
function expectWork(trap: Trap, branch: string, tree: Checkout) {
  const before = workIn(tree)
  return async () => {
    const listed = await trap.listed(branch)
    expect(listed).toMatch(/^(present|saved)$/)
    if (listed === 'saved') await trap.call('worktreeRestore', branch)
    expect([workIn(tree), await trap.listed(branch)]).toEqual([before, 'present'])
  }
}

/** A task that adds, changes and deletes, beside a base with a file of the user's own. The filter stops git between two files. */
async function toMerge(trap: Trap, branch: string) {
  const { repo } = trap
  repo.commit({ [`doomed-${branch}`]: 'old' })
  repo.write({ mine: 'untracked' })
  const { tree } = await trap.make(branch)
  tree.write({ 'README.md': branch })
  tree.git('add', '.')
  tree.write({ [`new/${branch}`]: 'new', 'src/app.js': branch })
  rmSync(join(tree.path, `doomed-${branch}`))
  const files = { ...tree.contents(), mine: repo.contents()['mine'] }
  return { repo, tree, files, isMerged: () => repo.git('show', 'HEAD:README.md') === branch }
}

/** Each makes ready a branch of its own, and gives the operation and what must hold once it has been cut off. */
const OPERATIONS: Record<
  string,
  (trap: Trap, branch: string) => Promise<[() => Promise<unknown>, () => Promise<void>]>
> = {
  async create(trap, branch) {
    const check = async () => {
      const listed = await trap.listed(branch)
      expect(trap.repo.branches().includes(branch)).toBe(listed === 'present')
      const { tree } = await trap.make(branch)
      expect([tree.contents(), trap.setupsOf(branch)]).toEqual([trap.repo.contents(), 1])
      expect(tree.git('status', '--porcelain')).toBe('')
    }
    return [() => trap.open(branch), check]
  },

  async remove(trap, branch) {
    return [() => trap.call('worktreeRemove', branch), expectWork(trap, branch, await withWork(trap, branch))]
  },

  async restore(trap, branch) {
    const check = expectWork(trap, branch, await withWork(trap, branch))
    await trap.call('worktreeRemove', branch)
    return [() => trap.call('worktreeRestore', branch), check]
  },

  async recreate(trap, branch) {
    const { id, tree } = await trap.make(branch)
    tree.write({ staged: 'only in the index' })
    tree.git('add', 'staged')
    const before = workIn(tree)
    rmSync(tree.path, { recursive: true })
    await trap.client.call('worktreeList', { cwd: trap.repo.path })
    const recreate = () => trap.client.call('start', { target: id, recreate: true })
    const check = async () => {
      await recreate()
      await trap.ended(id)
      expect([workIn(tree), await trap.listed(branch), trap.setupsOf(branch)]).toEqual([before, 'present', 2])
    }
    return [recreate, check]
  },

  async finish(trap, branch) {
    const { repo, tree, files, isMerged } = await toMerge(trap, branch)
    const [before, work] = [workIn(repo), workIn(tree)]
    const finish = () => trap.client.call('worktreeFinish', { cwd: repo.path, branch, squash: true })
    const check = async () => {
      if ((await trap.listed(branch)) === 'present') {
        expect([workIn(repo), tree.contents()]).toEqual([before, work[0]])
        if (tree.git('status', '--porcelain') !== '') expect(workIn(tree)).toEqual(work)
        await finish()
      }
      expect([await trap.listed(branch), repo.branches().includes(branch), isMerged()]).toEqual(['gone', false, true])
      expect([repo.contents(), repo.git('status', '--porcelain')]).toEqual([files, '?? mine'])
    }
    return [finish, check]
  },

  async unfinish(trap, branch) {
    const { repo, tree, files, isMerged } = await toMerge(trap, branch)
    const [before, work] = [workIn(repo), tree.contents()]
    await trap.client.call('worktreeFinish', { cwd: repo.path, branch, squash: true })
    const unfinish = () => trap.client.call('worktreeUnfinish', { cwd: repo.path, branch })
    const check = async () => {
      await trap.listed(branch)
      if (isMerged()) {
        expect([repo.contents(), repo.git('status', '--porcelain')]).toEqual([files, '?? mine'])
        await unfinish()
      }
      expect([await trap.listed(branch), workIn(repo), tree.contents()]).toEqual(['present', before, work])
    }
    return [unfinish, check]
  },

  async forget(trap, branch) {
    await withWork(trap, branch)
    await trap.call('worktreeRemove', branch)
    const check = async () => {
      expect(await trap.listed(branch)).toMatch(/^(gone|)$/)
      expect(trap.repo.branches()).toContain(branch)
    }
    return [() => trap.call('worktreeForget', branch), check]
  },
}

test.for(Object.entries(OPERATIONS))(
  'a core that is killed inside a %s loses nothing, and leaves nothing half made',
  { timeout: 600_000 },
  async ([, prepare], { stopped: box }) => {
    const trap = new Trap(box)
    await trap.serve()
    await trap.make('neighbour')
    const moments = (await trap.run((await prepare(trap, 'whole'))[0])).map((step, index) => ({ step, nth: index + 1 }))
    // These are where a worktree is between two states, so they are always tried.
    const isCrucial = ({ step }: { step: string }) => ['in git', 'rename', 'rmdir'].includes(step)
    const others = moments.filter((moment) => !isCrucial(moment))
    const size = Math.min(SAMPLED, others.length)
    const [sample = []] = await fc.sample(fc.subarray(others, { minLength: size, maxLength: size }), { numRuns: 1 })
    expect(moments.length).toBeGreaterThan(2)

    for (const { step, nth } of [...moments.filter(isCrucial), ...sample]) {
      const [operation, check] = await prepare(trap, `task-${nth}`)
      await trap.run(operation, nth)
      await check().catch((cause: unknown) => Promise.reject(new Error(`After moment ${nth}, "${step}"`, { cause })))
    }
    expect(box.log()).toBe('')
  },
)
