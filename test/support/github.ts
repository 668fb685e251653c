import { readFileSync, renameSync } from 'node:fs'
import { join } from 'node:path'
import type { Stored } from './gh-stand-in.ts'
import { Checkout } from './repository.ts'

export const checkRun = (name: string, conclusion = '', startedAt = '2026-01-01T00:00:00Z') => {
  const status = conclusion === '' ? 'IN_PROGRESS' : 'COMPLETED'
  return { __typename: 'CheckRun', name, workflowName: 'CI', status, conclusion, startedAt }
}

/** Bare remotes in the sandbox, and the stand-in for gh that knows them. */
export class GitHub {
  readonly #repo: Checkout
  readonly #folder: string
  readonly origin: Checkout

  constructor(repo: Checkout, owner = 'acme') {
    const { box } = repo
    this.#repo = repo
    this.#folder = box.folder('hub')
    box.write('hub/pulls.json', [])
    box.script('gh', `exec node --no-warnings '${join(import.meta.dirname, 'gh-stand-in.ts')}' '${this.#folder}' "$@"`)
    this.origin = this.addRemote('origin', owner)
    repo.git('branch', '--set-upstream-to=origin/main')
  }

  addRemote(name: string, owner: string) {
    const bare = new Checkout(this.#repo.box, this.#repo.box.folder(`hub/${owner}/shop.git`))
    bare.git('init', '--bare', '-b', 'main')
    this.#repo.git('remote', 'add', name, bare.path)
    this.#repo.git('push', name, 'main')
    return bare
  }

  get pulls(): Stored[] {
    return JSON.parse(readFileSync(join(this.#folder, 'pulls.json'), 'utf8'))
  }

  get calls() {
    return readFileSync(join(this.#folder, 'calls'), { encoding: 'utf8', flag: 'a+' }).split('\n').filter(Boolean)
  }

  /** Changes one, or adds it, as someone on the website would. */
  set(number: number, changes: Partial<Stored>) {
    const { pulls } = this
    const blank = { title: 'Theirs', body: '', state: 'OPEN', isDraft: false, baseRefName: 'main', owner: 'acme' }
    pulls[number - 1] = { ...blank, statusCheckRollup: [], ...pulls[number - 1], number, ...changes } as Stored
    renameSync(this.#repo.box.write('hub/next.json', pulls), join(this.#folder, 'pulls.json'))
  }
}
