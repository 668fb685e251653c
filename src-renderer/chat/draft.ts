import { createStore } from 'zustand/vanilla'
import type { ChatImage } from '../../src-shared/chat.ts'

const SAVE_AFTER_MS = 400

export interface Written {
  text: string
  images: ChatImage[]
}

interface Keeper {
  save(text: string): Promise<unknown>
  /** It also clears the saved text. */
  send(message: Written): Promise<unknown>
}

/** What is in a chat's composer. The core keeps the text, and shares it among the windows. */
export class Draft {
  readonly store = createStore<Written>(() => ({ text: '', images: [] }))
  readonly #keeper: Keeper
  #inCore = ''
  #isUnsaved = false
  #sending = 0
  #saving = 0
  #timer: ReturnType<typeof setTimeout> | undefined

  constructor(keeper: Keeper) {
    this.#keeper = keeper
  }

  get written(): Written {
    return this.store.getState()
  }

  write(text: string): void {
    this.store.setState({ text })
    this.#isUnsaved = true
    clearTimeout(this.#timer)
    this.#timer = setTimeout(() => this.save(), SAVE_AFTER_MS)
  }

  setImages(images: ChatImage[]): void {
    this.store.setState({ images })
  }

  /** While this window has anything on its way there, what the core has is older. */
  takeFromCore(text: string): void {
    const isNews = text !== this.#inCore
    this.#inCore = text
    if (isNews && !this.#isUnsaved && this.#sending + this.#saving === 0) this.store.setState({ text })
  }

  save(): void {
    clearTimeout(this.#timer)
    if (!this.#isUnsaved || this.#sending > 0) return
    this.#isUnsaved = false
    this.#saving++
    void this.#keeper
      .save(this.written.text)
      .catch(() => (this.#isUnsaved = true))
      .finally(() => this.#saving--)
  }

  /** Puts a message ahead of whatever has been written since it left. */
  putBack({ text, images }: Written): void {
    this.setImages([...images, ...this.written.images])
    this.write([text, this.written.text].filter(Boolean).join('\n\n'))
  }

  /** It is empty at once, for the next message, and gets this one back if the core does not take it. */
  async send(deliver: Keeper['send'] = (message) => this.#keeper.send(message)): Promise<void> {
    const message = this.written
    if (message.text.trim() === '' && message.images.length === 0) return
    this.store.setState({ text: '', images: [] })
    this.#isUnsaved = false
    this.#sending++
    try {
      await deliver(message)
    } catch (error) {
      this.putBack(message)
      throw error
    } finally {
      this.#sending--
      this.save()
    }
  }
}
