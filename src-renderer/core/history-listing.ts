import { createStore } from 'zustand'
import type { CoreConnection } from '../../src-client/connection.ts'
import { messageOf } from '../../src-shared/errors.ts'
import type { HistoryFilters, IndexState, Project } from '../../src-shared/history.ts'
import type { Conversation } from '../../src-shared/model.ts'
import { termsOf } from '../../src-shared/search-terms.ts'
import { keyOf, PAGE_SIZE, type PageAddress, type Pages } from './history-items.ts'

/** The pause between two refreshes that nobody asked for. A search costs the indexer time, so it waits longer. */
const PAUSE_MS = { list: 150, search: 1000 }

export interface HistoryState {
  /** Until it is asked for, it takes no room and fetches no list. */
  isOpen: boolean
  /** As typed. */
  query: string
  filters: HistoryFilters
  /** What is drawn. `query` is empty for the list by project, and `filters` is absent until there is an answer. */
  shown: { query: string; filters?: HistoryFilters; projects: Project[]; total: number; pages: Pages; error?: string }
  index: IndexState
  /** It has been seen to hold a conversation. This alone is asked while it is closed. */
  hasAny: boolean
  refreshedAt: number
  expanded: ReadonlySet<string>
  /** The row that the arrow keys are on. */
  cursor?: string
  previewed?: Conversation
}

/** A filter that outlasted its search would make the next one seem to have lost something. */
const CLOSED = {
  isOpen: false,
  query: '',
  filters: {},
  shown: { query: '', projects: [], total: 0, pages: new Map() },
  cursor: undefined,
  previewed: undefined,
} satisfies Partial<HistoryState>

function searchedFor({ query }: HistoryState): string {
  return termsOf(query).length > 0 ? query : ''
}

function isAnswered(state: HistoryState): boolean {
  return state.shown.query === searchedFor(state) && state.shown.filters === state.filters
}

/** One core's past conversations as the sidebar lists them. It fetches the pages in sight, and keeps them fresh. */
export class HistoryListing {
  readonly store = createStore<HistoryState>(() => ({
    ...CLOSED,
    index: { indexing: true, problems: [] },
    hasAny: false,
    refreshedAt: 0,
    expanded: new Set(),
  }))
  readonly #core: CoreConnection
  #inSight: PageAddress[] | undefined
  #onceFound: ((best: Conversation) => void) | undefined
  #isStale = true
  #isLoading = false
  #pause: ReturnType<typeof setTimeout> | undefined

  constructor(core: CoreConnection) {
    this.#core = core
    core.listen((event) => {
      if (event.type !== 'history') return
      this.store.setState({ index: event.state })
      this.refresh()
      if (!this.state.hasAny) void this.#lookForAny()
    })
  }

  get state(): HistoryState {
    return this.store.getState()
  }

  open(): void {
    this.store.setState({ isOpen: true })
  }

  close(): void {
    this.#onceFound = undefined
    this.#inSight &&= []
    this.store.setState(CLOSED)
  }

  refresh(): void {
    this.#isStale = true
    void this.#load()
  }

  choose(conversation: Conversation | undefined): void {
    this.store.setState({ cursor: conversation?.handle, previewed: conversation })
  }

  setQuery(query: string): void {
    this.#onceFound = undefined
    this.store.setState({ query, cursor: undefined })
    void this.#load()
  }

  setFilters(changed: HistoryFilters): void {
    this.store.setState(({ filters }) => ({ filters: { ...filters, ...changed }, cursor: undefined }))
    void this.#load()
  }

  toggleProject(project: string): void {
    const expanded = new Set(this.state.expanded)
    if (!expanded.delete(project)) expanded.add(project)
    this.store.setState({ expanded })
  }

  /** For a key that has come before the results that it is meant for. */
  withBestResult(act: (best: Conversation) => void): void {
    const state = this.state
    const [best] = state.shown.pages.get(keyOf({ page: 0 })) ?? []
    if (!isAnswered(state)) this.#onceFound = act
    else if (best) act(best)
  }

  /** Undefined while the list is hidden, when nothing is fetched. */
  setInSight(pages: PageAddress[] | undefined): void {
    this.#inSight = pages
    void this.#load()
  }

  async #lookForAny(): Promise<void> {
    const found = await this.#core.call('projects', {}).catch(() => undefined)
    if (found?.projects.length) this.store.setState({ hasAny: true })
  }

  async #load(): Promise<void> {
    if (this.#isLoading || !this.#inSight || !this.state.isOpen) return
    const state = this.state
    const [query, filters] = [searchedFor(state), state.filters]
    const isNewQuery = !isAnswered(state)
    const isWhole = isNewQuery || (this.#isStale && !this.#pause)
    const wanted = isNewQuery ? [] : this.#inSight.filter((page) => isWhole || !state.shown.pages.has(keyOf(page)))
    if (!isWhole && wanted.length === 0) return

    this.#isLoading = true
    if (isWhole) this.#isStale = false
    const shown = await this.#fetchShown(query, filters, wanted, isWhole ? undefined : state.shown)
    this.#isLoading = false
    if (!this.state.isOpen) return
    this.store.setState(isWhole ? { shown, refreshedAt: Date.now() } : { shown })
    if (isNewQuery && isAnswered(this.state)) this.#chooseAmong(shown.pages.get(keyOf({ page: 0 })))
    if (isNewQuery) this.#inSight &&= []
    if (isWhole) this.#pauseRefreshing(query && state.index.indexing ? PAUSE_MS.search : PAUSE_MS.list)
    if (shown.error === undefined || !isAnswered(this.state)) void this.#load()
  }

  /** The best result, unless the arrow keys have been quicker than the search. */
  #chooseAmong(results: Conversation[] = []): void {
    this.choose(results.find(({ handle }) => handle === this.state.cursor) ?? results[0])
    const act = this.#onceFound
    this.#onceFound = undefined
    if (results[0]) act?.(results[0])
  }

  #pauseRefreshing(ms: number): void {
    clearTimeout(this.#pause)
    this.#pause = setTimeout(() => {
      this.#pause = undefined
      void this.#load()
    }, ms)
  }

  /** The counts and the pages are drawn together, so that no row is blank in between. */
  async #fetchShown(
    query: string,
    filters: HistoryFilters,
    wanted: PageAddress[],
    kept: HistoryState['shown'] | undefined,
  ): Promise<HistoryState['shown']> {
    const addresses = query && wanted.length === 0 ? [{ page: 0 }] : wanted
    // A search has the open ones too, or it would seem to have lost them.
    const scope = { ...filters, closed: !query }
    try {
      const [projects, ...fetched] = await Promise.all([
        kept?.projects ?? (query ? [] : this.#core.call('projects', scope).then((answer) => answer.projects)),
        ...addresses.map(async (address) => {
          const page = {
            project: address.project ?? filters.project,
            offset: address.page * PAGE_SIZE,
            limit: PAGE_SIZE,
          }
          return { address, ...(await this.#core.call('history', { query, ...scope, ...page })) }
        }),
      ])
      const pages = new Map(kept?.pages)
      for (const { address, conversations } of fetched) pages.set(keyOf(address), conversations)
      const total = query ? (fetched[0]?.total ?? 0) : projects.reduce((sum, project) => sum + project.total, 0)
      return { query, filters, projects, total, pages }
    } catch (error) {
      const { shown } = this.state
      const before = shown.query === query && shown.filters === filters ? shown : { ...CLOSED.shown, query, filters }
      return { ...before, error: messageOf(error) }
    }
  }
}
