import { toTitle } from '../../src-shared/automatic-names.ts'
import type { Store } from '../store/store.ts'
import type { AgentTitle, TitleLog } from './titles.ts'

/** Evidence of who was about to give an agent a title: Callsign itself, or a person in one of its panes. */
export interface TitleMark {
  text: string
  at: number
  /**
   * Two look back. `file`: an imported file says that no person typed this text, whenever the agent got it. `fork`: the
   * conversation was made with it.
   */
  by: 'callsign' | 'person' | 'file' | 'fork'
}

/** A title can be stored this long after its mark: a CLI has to start, on a machine that may be busy. */
const MARK_LASTS_MS = 60_000
/** A person's rename and the news of it go by different roads, so the mark can be the later of the two. */
const NEWS_LAG_MS = 2000

/** An agent may tidy the white space of a title that it is given. */
export function isSameTitle(one: string | undefined, other: string | undefined): boolean {
  return one !== undefined && other !== undefined && toTitle(one) === toTitle(other)
}

/**
 * Gives each title of unknown author one. A mark settles it. Otherwise, since an agent titles a conversation only
 * once, the first title after it asked for one is its own, and every other is a person's.
 */
export function attribute({ titles, askedAt, overwritesForMs = 0 }: TitleLog, marks: TitleMark[]): AgentTitle[] {
  const unused = ['person', 'callsign'].flatMap((author) => marks.filter(({ by }) => by === author))
  let isAnswerDue = askedAt !== undefined
  return titles.map((title, index): AgentTitle => {
    const isFromFork = marks.some(
      (mark) => mark.by === 'fork' && title.at <= mark.at && isSameTitle(mark.text, title.text),
    )
    if (isFromFork) return { ...title, by: 'nobody' }
    if (title.by !== 'unknown') return title
    const at = unused.findIndex((mark) => {
      const delay = title.at - mark.at
      return (
        delay >= (mark.by === 'person' ? -NEWS_LAG_MS : 0) &&
        delay <= MARK_LASTS_MS &&
        isSameTitle(mark.text, title.text)
      )
    })
    const [mark] = at === -1 ? [] : unused.splice(at, 1)
    if (mark) return { ...title, by: mark.by === 'person' ? 'person' : 'nobody' }
    const isFromFile = marks.some(
      (other) => other.by === 'file' && title.at < other.at && isSameTitle(other.text, title.text),
    )
    if (isFromFile || isSameTitle(title.text, titles[index - 1]?.text)) return { ...title, by: 'nobody' }
    const isAnswer = isAnswerDue && (index === 0 || title.at - (askedAt ?? 0) < overwritesForMs)
    isAnswerDue = false
    return { ...title, by: isAnswer ? 'agent' : 'person' }
  })
}

export function saveMark(store: Store, handle: string, text: string, by: TitleMark['by']): void {
  const sql = 'INSERT INTO title_marks (handle, text, at, by) VALUES (?, ?, ?, ?)'
  store.transact(() => store.run(sql, handle, text, Date.now(), by))
}
