import { PAGE_ITEMS, type ChatPage } from '../../src-shared/chat.ts'
import type { Transcript } from './transcript.ts'

/** A walk back through a conversation's prompts, from the composer. It reads earlier pages as it needs them. */
export class PastPrompts {
  readonly #transcript: Transcript
  /** The latest first. */
  readonly #prompts: string[] = []
  #readFrom = 0
  #index = -1

  constructor(transcript: Transcript) {
    this.#transcript = transcript
    if (transcript.tail) this.#take(transcript.tail, Infinity)
  }

  /** Empty before the first step back. */
  get current(): string {
    return this.#prompts[this.#index] ?? ''
  }

  async step(direction: 'earlier' | 'later'): Promise<string> {
    const wanted = this.#index + (direction === 'earlier' ? 1 : -1)
    while (wanted >= this.#prompts.length && this.#readFrom > 0) {
      const page = await this.#transcript.read(Math.max(0, this.#readFrom - PAGE_ITEMS))
      if (page.from >= this.#readFrom) break
      this.#take(page, this.#readFrom)
    }
    this.#index = Math.max(-1, Math.min(wanted, this.#prompts.length - 1))
    return this.current
  }

  #take({ items, from }: ChatPage, end: number): void {
    for (const { type, text, cut } of items.slice(0, end - from).reverse()) {
      if (type === 'prompt' && !cut && text !== '' && text !== this.#prompts.at(-1)) this.#prompts.push(text)
    }
    this.#readFrom = from
  }
}
