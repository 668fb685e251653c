import type Database from 'better-sqlite3'
import { foldName } from '../../../src-shared/names.ts'
import { plainLetters, wordsIn } from '../../../src-shared/search-terms.ts'
import type { Listed } from './catalogue.ts'
import { BRANCHES, IS_IN_WORKTREE } from './listing.ts'

const IN_WORKTREES = `
  SELECT c.rowid FROM (SELECT value AS path FROM json_each(?)) CROSS JOIN conversations c ON ${IS_IN_WORKTREE} WHERE listed`
const FORMER_NAMES = `
  SELECT f.name FROM conversations c JOIN former_names f USING (handle)
  WHERE c.rowid = ? AND f.name != c.name ORDER BY f.rowid`

const plain = (text: string): string => plainLetters(foldName(text))

/** Finds one term in conversations' names, former names, branches and ids. Names are short, so any part of a word counts. */
export class NameSearch {
  readonly #names: Database.Database
  readonly #term: string
  #form = ''
  #onBranch = new Set<number>()

  constructor(names: Database.Database, listed: Listed[], term: string) {
    this.#names = names
    this.#term = term
    this.#lookFor(term)
    // Failing the term as it is, the punctuation at its ends is dropped if enough is left.
    const bare = term.replace(/^\p{P}+|\p{P}+$/gu, '')
    const hasLooserForm = bare !== term && wordsIn(bare).join('').length > 2
    if (hasLooserForm && !listed.some((one) => this.isInName(one) || this.isInFormerName(one))) this.#lookFor(bare)
  }

  /** Or in its branch, or is its id. */
  isInName({ name, sessionId, rowid }: Listed): boolean {
    return name.includes(this.#form) || sessionId === this.#term || this.#onBranch.has(rowid)
  }

  isInFormerName({ formerNames }: Listed): boolean {
    return formerNames.includes(this.#form)
  }

  /** The earliest that has the term. */
  formerNameOf({ rowid }: Listed): string | undefined {
    const formerNames = this.#names.prepare<[number], string>(FORMER_NAMES).pluck().all(rowid)
    return formerNames.find((name) => plain(name).includes(this.#form))
  }

  #lookFor(text: string): void {
    this.#form = plain(text)
    const worktrees = this.#names.prepare<[], { path: string; branch: string }>(BRANCHES).all()
    const paths = worktrees.filter(({ branch }) => plain(branch).includes(this.#form)).map(({ path }) => path)
    this.#onBranch = new Set(this.#names.prepare<[string], number>(IN_WORKTREES).pluck().all(JSON.stringify(paths)))
  }
}
