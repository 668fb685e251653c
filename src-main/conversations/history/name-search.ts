import type Database from 'better-sqlite3'
import { foldName } from '../../../src-shared/names.ts'
import { plainLetters, wordsIn } from '../../../src-shared/search-terms.ts'
import { BRANCHES, IS_IN_WORKTREE } from './listing.ts'

export interface NameMatch {
  /** The agent and the session id, with a space between. */
  session: string
  folded: string
  /** Null when it is the present name that matches. */
  formerName: string | null
}

const SESSION = "provider || ' ' || session_id AS session"

/**
 * Names are short, so they are searched for any part of a word. `plain` is slow and only accents need it, so it is spared
 * a name that is ASCII but for a closing ellipsis, as most are.
 */
function hasAny(name: string, termCount: number): string {
  const inText = (text: string): string =>
    Array.from({ length: termCount }, (_, place) => `instr(${text}, @t${place})`).join(' OR ')
  const ellipsisBytes = `iif(substr(CAST(${name} AS BLOB), -3) = x'e280a6', 2, 0)`
  return `(${inText(name)} OR (octet_length(${name}) - length(${name}) > ${ellipsisBytes} AND (${inText(`plain(${name})`)})))`
}

/** The term as it is looked for, and then without the punctuation at its ends if enough is left. */
function formsOf(term: string): [exact: string, loose: string] {
  const bare = term.replace(/^\p{P}+|\p{P}+$/gu, '')
  const plain = (text: string): string => plainLetters(foldName(text))
  return [plain(term), plain(wordsIn(bare).join('').length > 2 ? bare : term)]
}

/** Finds terms in conversations' names, former names, branches and ids. */
export class NameSearch {
  readonly #names: Database.Database

  constructor(names: Database.Database) {
    this.#names = names
      .function('plain', { deterministic: true }, plainLetters)
      .function('fold', { deterministic: true }, (text: string | null) => foldName(text ?? ''))
  }

  /** For each term, with present names before former ones. The names are scanned once for all the terms. */
  find(terms: string[]): NameMatch[][] {
    const forms = terms.map(formsOf)
    const rows = this.#names
      .prepare<object, NameMatch>(
        `SELECT ${SESSION}, name_folded AS folded, NULL AS formerName FROM conversations
         INDEXED BY conversations_by_name WHERE ${hasAny('name_folded', terms.length)} AND listed
         UNION ALL
         SELECT ${SESSION}, f.name_folded, f.name FROM former_names f CROSS JOIN conversations c USING (handle)
         WHERE ${hasAny('f.name_folded', terms.length)} AND listed AND f.name != c.name
         UNION ALL
         SELECT ${SESSION}, fold(branch), NULL FROM (${BRANCHES}) CROSS JOIN conversations
         ON ${IS_IN_WORKTREE} WHERE ${hasAny('fold(branch)', terms.length)} AND listed`,
      )
      .all(Object.fromEntries(forms.map(([, loose], place) => [`t${place}`, loose])))
    const byId = this.#names.prepare<[string], NameMatch>(
      `SELECT ${SESSION}, name_folded AS folded, NULL AS formerName FROM conversations WHERE session_id = ? AND listed`,
    )
    const holding = (form: string): NameMatch[] => rows.filter(({ folded }) => plainLetters(folded).includes(form))
    return forms.map(([exact, loose], place) => {
      const found = [...byId.all(terms[place] ?? ''), ...holding(exact)]
      return found.length > 0 ? found : holding(loose)
    })
  }
}
