import { EventEmitter } from 'node:events'
import type { ChatItem } from '../../../src-shared/chat.ts'
import { cutItem, limitOf, settled, type WholeItem } from './items.ts'

/** Those of a live chat may not be in their agent's store yet. */
const WHOLE_KEPT = 16
const STEPS_KEPT = 50
/** A sub-agent's item is sent again at each of its steps. */
const STEP_LENGTH = 4096

/** Where an agent's messages go, be they live or saved, a conversation's own or a sub-agent's. */
export interface ItemSink {
  get(id: string): WholeItem | undefined
  /** Takes the place of the one with its id, or else goes last. */
  put(item: WholeItem): void
}

interface ItemEvents {
  put: [place: number]
  added: [place: number, text: string]
  /** Places have changed. */
  reset: []
}

/** A conversation's items in order, cut to a size that a window can draw. */
export class ItemList extends EventEmitter<ItemEvents> implements ItemSink {
  #items: ChatItem[] = []
  #places = new Map<string, number>()
  readonly #whole = new Map<string, WholeItem>()
  readonly #keptWhole: string | undefined

  /** The item called `keptWhole` stays whole however many follow it. */
  constructor(keptWhole?: string) {
    super()
    this.setMaxListeners(0)
    this.#keptWhole = keptWhole
  }

  get all(): readonly ChatItem[] {
    return this.#items
  }

  get(id: string): WholeItem | undefined {
    return this.#whole.get(id) ?? this.#items[this.#places.get(id) ?? -1]
  }

  put(whole: WholeItem): void {
    const { id } = whole
    const [item, place] = [cutItem(whole), this.#places.get(id) ?? this.#items.length]
    this.#items[place] = item
    this.#places.set(id, place)
    this.#whole.delete(id)
    if (item !== whole && id === (this.#keptWhole ?? id)) this.#whole.set(id, whole)
    if (this.#whole.size > WHOLE_KEPT) this.#whole.delete(this.#whole.keys().next().value ?? '')
    this.emit('put', place)
  }

  /** To an unfinished item. What goes past its limit is dropped, since its agent gives it whole in the end. */
  add(id: string, text: string): void {
    const place = this.#places.get(id) ?? -1
    const item = this.#items[place]
    const whole = this.#whole.get(id) ?? item
    if (!item?.unfinished || !whole || whole.text.length > limitOf(item)) return
    if (whole !== item || item.text.length + text.length > limitOf(item))
      return this.put({ ...whole, text: whole.text + text })
    this.#items[place] = { ...item, text: item.text + text }
    this.emit('added', place, text)
  }

  /** For the sub-agent that this item started. */
  stepsOf(parentId: string): ItemSink {
    return {
      get: (id) => this.get(parentId)?.steps?.find((step) => step.id === id),
      put: (whole) => {
        const parent = this.get(parentId)
        // What it was asked is in that item already.
        if (!parent || whole.type === 'prompt') return
        const { cut: _cut, images: _images, ...item } = cutItem(whole)
        const step = item.text.length > STEP_LENGTH ? { ...item, text: `${item.text.slice(0, STEP_LENGTH)}…` } : item
        const steps = parent.steps ?? []
        const at = steps.findIndex(({ id }) => id === step.id)
        this.put({ ...parent, steps: at === -1 ? [...steps, step].slice(-STEPS_KEPT) : steps.with(at, step) })
      },
    }
  }

  /** Nothing more will come of those that are unfinished. */
  settle(isWanted: (item: ChatItem) => boolean = () => true): void {
    for (const item of this.#items) if (item.unfinished && isWanted(item)) this.put(settled(this.get(item.id) ?? item))
  }

  replaceAll(items: readonly ChatItem[]): void {
    this.#items = [...items]
    this.#places = new Map(items.map(({ id }, place) => [id, place]))
    for (const id of this.#whole.keys()) if (!this.#places.has(id)) this.#whole.delete(id)
    this.emit('reset')
  }
}

/** Saved items, with those that were seen live in their stead. A live one that was not saved follows the one before it. */
export function merged(saved: readonly ChatItem[], live: readonly ChatItem[]): ChatItem[] {
  const savedIds = new Set(saved.map(({ id }) => id))
  const runs = new Map<string, ChatItem[]>()
  const first: ChatItem[] = []
  let run = first
  for (const item of live) {
    // Those before the first that was saved go just before it.
    if (savedIds.has(item.id)) runs.set(item.id, (run = runs.size === 0 ? first : []))
    run.push(item)
  }
  const all = saved.flatMap((item) => runs.get(item.id) ?? settled(item))
  return runs.size === 0 ? [...all, ...first] : all
}
