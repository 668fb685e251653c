import type { ChatItem } from '../../../src-shared/chat.ts'
import { ItemList } from '../chat/item-list.ts'
import type { WholeItem } from '../chat/items.ts'
import type { FollowedStore } from './followed-store.ts'

/** For as long as someone may be paging through it. */
const KEPT_MS = 30_000

/** Reads conversations as a chat shows them, and keeps the last reading for a while. */
export class SavedItems {
  #last: { key: string; list: Promise<ItemList> } | undefined
  readonly #expiry = setTimeout(() => (this.#last = undefined), KEPT_MS).unref()

  async all(store: FollowedStore, sessionId: string): Promise<readonly ChatItem[]> {
    return (await this.#read(store, sessionId)).all
  }

  async end(store: FollowedStore, sessionId: string): Promise<readonly ChatItem[]> {
    const [entry, list] = [await store.entryOf(sessionId), new ItemList()]
    if (entry) await store.reader.readItems(entry, list, 'end')
    return list.all
  }

  async whole(store: FollowedStore, sessionId: string, id: string): Promise<WholeItem | undefined> {
    return (await this.#read(store, sessionId, id)).get(id)
  }

  async #read(store: FollowedStore, sessionId: string, keptWhole?: string): Promise<ItemList> {
    store.reader.lookAgain(sessionId)
    const [entry, list] = [await store.entryOf(sessionId), new ItemList(keptWhole)]
    if (!entry) return list
    const key = JSON.stringify([entry.key, entry.version, keptWhole])
    const read = async (): Promise<ItemList> => {
      await store.reader.readItems(entry, list, 'whole')
      // Only the last can still be running.
      list.settle((item) => item !== list.all.at(-1))
      return list
    }
    if (this.#last?.key !== key) this.#last = { key, list: read() }
    this.#expiry.refresh()
    return this.#last.list.catch((error: unknown) => {
      this.#last = undefined
      throw error
    })
  }
}
