import { isDeepStrictEqual } from 'node:util'
import { PAGE_ITEMS, type ChatEvent, type ChatState, type ItemChange } from '../../../src-shared/chat.ts'
import { merged } from '../../conversations/chat/item-list.ts'
import type { ChatScope } from './scope.ts'

/** A model's tokens come faster than a window can draw them. */
const GATHER_MS = 30

/** Sends one window a chat's state, its last page, and then what changes. Returns what stops that. */
export function follow(
  { state, transcript }: ChatScope,
  describe: () => ChatState,
  send: (event: ChatEvent) => void,
): () => void {
  const { items } = transcript
  /** By place: the text that has been added, or null for an item that is to be sent whole. */
  const changed = new Map<number, string | null>()
  let [hasGlimpsed, isRead, needsPage, isOver] = [false, false, true, false]
  let [shown, timer]: [ChatState?, NodeJS.Timeout?] = []

  function sendItems(): void {
    const total = items.all.length
    const from = Math.max(0, total - PAGE_ITEMS)
    const changes = [...changed].flatMap(([place, added]): ItemChange | [] => {
      const item = items.all[place]
      return added === null ? (item ? { place, item } : []) : { place, added }
    })
    if (needsPage) send({ type: 'chat-page', page: { items: items.all.slice(from), from, total } })
    else if (changes.length > 0)
      send({ type: 'chat-items', changes: changes.sort((one, other) => one.place - other.place), total })
    needsPage = false
  }
  function sendGlimpse(): void {
    if (!transcript.glimpse?.length || (hasGlimpsed && changed.size === 0)) return
    const some = merged(transcript.glimpse, items.all).slice(-PAGE_ITEMS)
    send({ type: 'chat-page', page: { items: some, from: 0, total: some.length } })
    hasGlimpsed = true
  }
  function flush(): void {
    clearTimeout(timer)
    timer = undefined
    if (isOver) return
    // First, so that a message is in the log before it leaves the outbox.
    if (isRead) sendItems()
    else sendGlimpse()
    changed.clear()
    const now = describe()
    if (!isDeepStrictEqual(now, shown)) send({ type: 'chat-state', state: (shown = now) })
  }
  const soon = (): void => void (timer ??= setTimeout(flush, GATHER_MS))
  const onPut = (place: number): void => {
    changed.set(place, null)
    soon()
  }
  const onAdded = (place: number, text: string): void => {
    const before = changed.get(place)
    if (before !== null) changed.set(place, (before ?? '') + text)
    soon()
  }
  const onReset = (): void => {
    needsPage = true
    soon()
  }

  items.on('put', onPut).on('added', onAdded).on('reset', onReset)
  const onChange = (): void => (transcript.glimpse?.length && !hasGlimpsed && !isRead ? flush() : soon())
  state.on('change', onChange)
  flush()
  void transcript.read().then(() => {
    isRead = true
    flush()
  })
  return () => {
    isOver = true
    items.off('put', onPut).off('added', onAdded).off('reset', onReset)
    state.off('change', onChange)
  }
}
