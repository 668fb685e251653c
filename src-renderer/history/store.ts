import { create } from 'zustand'
import { messageOf } from '../../src-shared/errors.ts'
import type { IndexState, Project } from '../../src-shared/history.ts'
import type { Conversation } from '../../src-shared/model.ts'
import { termsOf } from '../../src-shared/search-terms.ts'
import { core } from '../core/connection.ts'
import { keyOf, PAGE_SIZE, type PageAddress, type Pages } from './items.ts'

/** The pause between two refreshes that nobody asked for. A search costs the indexer time, so it waits longer. */
const PAUSE_MS = { list: 150, search: 1000 }

export interface HistoryState {
  /** As typed. */
  query: string
  /** What is drawn. `query` is empty for the list by project. */
  shown: { query: string; projects: Project[]; total: number; pages: Pages; error?: string }
  index: IndexState
  refreshedAt: number
  expanded: ReadonlySet<string>
  /** The row that the arrow keys are on. */
  cursor?: string
  previewed?: Conversation
}

export const useHistory = create<HistoryState>(() => ({
  query: '',
  shown: { query: '', projects: [], total: 0, pages: new Map() },
  index: { indexing: true, problems: [] },
  refreshedAt: 0,
  expanded: new Set(),
}))

let inSight: PageAddress[] | undefined
let onceFound: ((best: Conversation) => void) | undefined
let isStale = true
let isLoading = false
let pause: ReturnType<typeof setTimeout> | undefined

function searchedFor({ query }: HistoryState): string {
  return termsOf(query).length > 0 ? query : ''
}

export function choose(conversation: Conversation | undefined): void {
  useHistory.setState({ cursor: conversation?.handle, previewed: conversation })
}

export function setQuery(query: string): void {
  onceFound = undefined
  useHistory.setState({ query, cursor: undefined })
  void load()
}

/** For a key that has come before the results that it is meant for. */
export function withBestResult(act: (best: Conversation) => void): void {
  const state = useHistory.getState()
  const [best] = state.shown.pages.get(keyOf({ page: 0 })) ?? []
  if (searchedFor(state) !== state.shown.query) onceFound = act
  else if (best) act(best)
}

/** Undefined while the list is hidden, when nothing is fetched. */
export function setInSight(pages: PageAddress[] | undefined): void {
  inSight = pages
  void load()
}

async function load(): Promise<void> {
  if (isLoading || !inSight) return
  const state = useHistory.getState()
  const query = searchedFor(state)
  const isNewQuery = query !== state.shown.query
  const isWhole = isNewQuery || (isStale && !pause)
  const wanted = isNewQuery ? [] : inSight.filter((page) => isWhole || !state.shown.pages.has(keyOf(page)))
  if (!isWhole && wanted.length === 0) return

  isLoading = true
  if (isWhole) isStale = false
  const shown = await fetchShown(query, wanted, isWhole ? undefined : state.shown)
  isLoading = false
  useHistory.setState(isWhole ? { shown, refreshedAt: Date.now() } : { shown })
  if (isNewQuery && query === searchedFor(useHistory.getState())) chooseAmong(shown.pages.get(keyOf({ page: 0 })))
  if (isNewQuery) inSight &&= []
  if (isWhole) pauseRefreshing(query && state.index.indexing ? PAUSE_MS.search : PAUSE_MS.list)
  if (shown.error === undefined || query !== searchedFor(useHistory.getState())) void load()
}

/** The best result, unless the arrow keys have been quicker than the search. */
function chooseAmong(results: Conversation[] = []): void {
  choose(results.find(({ handle }) => handle === useHistory.getState().cursor) ?? results[0])
  const act = onceFound
  onceFound = undefined
  if (results[0]) act?.(results[0])
}

function pauseRefreshing(ms: number): void {
  clearTimeout(pause)
  pause = setTimeout(() => {
    pause = undefined
    void load()
  }, ms)
}

/** The counts and the pages are drawn together, so that no row is blank in between. */
async function fetchShown(
  query: string,
  wanted: PageAddress[],
  kept: HistoryState['shown'] | undefined,
): Promise<HistoryState['shown']> {
  const addresses = query && wanted.length === 0 ? [{ page: 0 }] : wanted
  try {
    const [projects, ...fetched] = await Promise.all([
      kept?.projects ?? (query ? [] : core.call('projects', {}).then((answer) => answer.projects)),
      ...addresses.map(async (address) => {
        const page = { project: address.project, offset: address.page * PAGE_SIZE, limit: PAGE_SIZE }
        return { address, ...(await core.call('history', { query, ...page })) }
      }),
    ])
    const pages = new Map(kept?.pages)
    for (const { address, conversations } of fetched) pages.set(keyOf(address), conversations)
    const total = query ? (fetched[0]?.total ?? 0) : projects.reduce((sum, project) => sum + project.total, 0)
    return { query, projects, total, pages }
  } catch (error) {
    const { shown } = useHistory.getState()
    const before = shown.query === query ? shown : { query, projects: [], total: 0, pages: new Map() }
    return { ...before, error: messageOf(error) }
  }
}

export function followHistory(): void {
  core.listen((event) => {
    if (event.type !== 'history') return
    useHistory.setState({ index: event.state })
    isStale = true
    void load()
  })
}
