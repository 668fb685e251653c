import { createStore } from 'zustand/vanilla'
import { PAGE_ITEMS, type ChatPage, type ItemChange } from '../../src-shared/chat.ts'
import { messageOf } from '../../src-shared/errors.ts'

/** However long the conversation is, the page holds no more of it. */
export const MAX_HELD = PAGE_ITEMS * 3
/** A page that is read to find an item again begins so far before where that should be. */
const LEAD_ITEMS = 10

export interface Held extends ChatPage {
  isLoaded: boolean
  /** The end is in view, and stays there as more comes. */
  isFollowing: boolean
  /** An item to open and go to. Each request for one is a new object. */
  sought?: { place: number }
  problem?: string
}

/** The item at the top of the view, and how far below that top it begins. */
export interface Position {
  place: number
  offset: number
}

export const endOf = ({ from, items }: ChatPage): number => from + items.length
export const holdsEnd = (page: ChatPage): boolean => endOf(page) >= page.total

function changed(page: ChatPage, changes: ItemChange[], total: number): ChatPage {
  const items = [...page.items]
  for (const change of changes) {
    const index = change.place - page.from
    const old = items[index]
    if ('added' in change) {
      if (old) items[index] = { ...old, text: old.text + change.added }
    } else if (index >= 0 && index <= items.length) items[index] = change.item
  }
  return { from: page.from, items: items.slice(0, Math.max(0, total - page.from)), total }
}

function keepLast(page: ChatPage, count: number): ChatPage {
  const items = page.items.slice(-count)
  return { items, from: endOf(page) - items.length, total: page.total }
}

function keepFirst({ from, items, total }: ChatPage, count: number): ChatPage {
  return { from, items: items.slice(0, count), total }
}

/** `page` with the items of `over` in their places. It is left as it is unless the two touch. */
function overlaid(page: ChatPage, over: ChatPage): ChatPage {
  if (over.from > endOf(page) || endOf(over) < page.from) return page
  const before = page.items.slice(0, Math.max(0, over.from - page.from))
  const items = [...before, ...over.items, ...page.items.slice(endOf(over) - page.from)]
  return { from: Math.min(page.from, over.from), items, total: over.total }
}

function placeIn({ from, items }: ChatPage, id: string | undefined): number | undefined {
  const index = items.findIndex((item) => item.id === id)
  return index === -1 ? undefined : from + index
}

/** How far the places have moved, if the two have an item in common. */
function shiftBetween(old: ChatPage, page: ChatPage): number | undefined {
  for (const [index, { id }] of old.items.entries()) {
    const place = placeIn(page, id)
    if (place !== undefined) return place - (old.from + index)
  }
  return undefined
}

/** The stretch of a conversation that a view holds, and how it moves along the whole. */
export class Transcript {
  readonly store = createStore<Held>(() => ({ items: [], from: 0, total: 0, isLoaded: false, isFollowing: true }))
  /** It outlasts the view, so that a reader who turns to another tab comes back to the same line. */
  position: Position | undefined
  /** Whether the reader has left each item open, by its id. The line that `position` names may be inside one. */
  readonly folds = new Map<string, boolean>()
  /** With no place, the last page. */
  readonly read: (from?: number) => Promise<ChatPage>
  /**
   * A live chat's last page, wherever the view is. A page that is read may already hold text that is still on its way as
   * a change, so these items are taken over that page's.
   */
  #tail: ChatPage | undefined
  #moves = 0
  #isExtending = false

  constructor(read: (from?: number) => Promise<ChatPage>) {
    this.read = read
  }

  get held(): Held {
    return this.store.getState()
  }

  get tail(): ChatPage | undefined {
    return this.#tail
  }

  /** Shows this page alone, at its end unless an item is sought. */
  show({ from, items, total }: ChatPage, place?: number): void {
    this.#moves++
    this.position = undefined
    const sought = place === undefined ? undefined : { place }
    this.store.setState({ from, items, total, sought, isLoaded: true, isFollowing: !sought }, true)
  }

  /** The same conversation can come again under other places. A reader who has scrolled up stays at the same item. */
  takeLastPage(page: ChatPage): void {
    const shift = this.#tail && shiftBetween(this.#tail, page)
    this.#tail = page
    const { held, position } = this
    if (held.isFollowing || !position || shift === undefined) return this.show(page)
    if (page.from === 0 || this.#placeIn(page, position.place) !== undefined) return this.#replace(page)
    // What is held stands in until it has been read again, since items may have come or gone around it.
    this.#replace({ items: held.items, from: Math.max(0, held.from + shift), total: page.total })
    void this.#readUnlessMoved(Math.max(0, position.place + shift - LEAD_ITEMS)).then(
      (around) => around && this.#replace(this.#withTail(around)),
    )
  }

  takeChanges(changes: ItemChange[], total: number): void {
    if (!this.#tail) return
    this.#tail = keepLast(changed(this.#tail, changes, total), PAGE_ITEMS)
    const keep = this.held.isFollowing ? keepLast : keepFirst
    this.store.setState(keep(changed(this.held, changes, total), MAX_HELD))
  }

  setFollowing(isFollowing: boolean): void {
    if (isFollowing !== this.held.isFollowing) this.store.setState({ isFollowing })
  }

  /** Adds a page at one side, and lets go of as much as it must at the other. */
  async extend(side: 'earlier' | 'later'): Promise<void> {
    const { held } = this
    if (this.#isExtending || (side === 'earlier' ? held.from === 0 : holdsEnd(held))) return
    this.#isExtending = true
    const page = await this.#readUnlessMoved(side === 'earlier' ? Math.max(0, held.from - PAGE_ITEMS) : endOf(held))
    this.#isExtending = false
    if (!page) return
    const all = overlaid(this.held, this.#withTail(page))
    const kept = side === 'earlier' ? keepFirst(all, MAX_HELD) : keepLast(all, MAX_HELD)
    const isFollowing = this.held.isFollowing && holdsEnd(kept)
    // A page that adds nothing must not make the view ask for it again.
    if (kept.from !== held.from || endOf(kept) !== endOf(held))
      this.store.setState({ ...kept, isFollowing, problem: undefined })
  }

  async goTo(place: number): Promise<void> {
    this.#moves++
    if (place >= this.held.from && place < endOf(this.held))
      return this.store.setState({ sought: { place }, isFollowing: false })
    const page = await this.#readUnlessMoved(Math.max(0, place - PAGE_ITEMS / 2))
    if (page) this.show(this.#withTail(page), place)
  }

  async goToEnd(): Promise<void> {
    this.#moves++
    if (holdsEnd(this.held)) return this.setFollowing(true)
    const page = this.#tail ?? (await this.#readUnlessMoved(undefined))
    if (page) this.show(page)
  }

  /** For a conversation whose changes are not sent. */
  async refresh(): Promise<void> {
    const page = await this.#readUnlessMoved(undefined)
    if (!page || page.total === this.held.total) return
    if (this.held.isFollowing || page.total < this.held.total) this.show(page)
    else this.store.setState({ total: page.total })
  }

  /** Where `page` has the item that is held at this place. */
  #placeIn(page: ChatPage, place: number): number | undefined {
    return placeIn(page, this.held.items[place - this.held.from]?.id)
  }

  #replace(page: ChatPage): void {
    this.#moves++
    const { position } = this
    const { sought } = this.held
    this.position = position && { ...position, place: this.#placeIn(page, position.place) ?? page.from }
    const isStillThere = sought && this.#placeIn(page, sought.place) === sought.place
    const { from, items, total } = page
    this.store.setState({ from, items, total, sought: isStillThere ? sought : undefined, problem: undefined })
  }

  #withTail(page: ChatPage): ChatPage {
    return this.#tail ? { ...overlaid(page, this.#tail), total: this.#tail.total } : page
  }

  async #readUnlessMoved(from: number | undefined): Promise<ChatPage | undefined> {
    const moves = this.#moves
    try {
      const page = await this.read(from)
      return moves === this.#moves ? page : undefined
    } catch (error) {
      if (moves === this.#moves) this.store.setState({ problem: messageOf(error) })
      return undefined
    }
  }
}
