import { holdsEnd, MAX_HELD, type Transcript } from './transcript.ts'

/** Scroll positions are fractions on a scaled display. */
const AT_END_PX = 4
/** The next page is read while the reader is still so many views from the edge. */
const AHEAD_VIEWS = 1

/**
 * Keeps a log at its end, or keeps still what is being read, as items come and go on either side. The browser's own
 * anchoring gives up at the top, which is just where earlier items arrive.
 */
export class Scrolling {
  readonly #scroller: HTMLElement
  readonly #transcript: Transcript
  readonly #observer = new ResizeObserver(() => this.settle())
  readonly #listening = new AbortController()
  #lastTop = 0

  constructor(scroller: HTMLElement, transcript: Transcript) {
    this.#scroller = scroller
    this.#transcript = transcript
    const { signal } = this.#listening
    scroller.addEventListener('scroll', () => this.#onScroll(), { signal, passive: true })
    scroller.addEventListener('click', (event) => this.#holdStillForFold(event), { signal })
    for (const element of [scroller, ...scroller.children]) this.#observer.observe(element)
  }

  dispose(): void {
    this.#listening.abort()
    this.#observer.disconnect()
  }

  /** After any change to what is drawn. */
  settle(): void {
    const scroller = this.#scroller
    // A scroll is reported only at the next frame, and must not be undone before then.
    const moved = scroller.scrollTop - this.#lastTop
    const { position, held } = this.#transcript
    const isAtEnd = this.#isAtEnd
    if (position && moved < 0 && !isAtEnd) this.#transcript.setFollowing(false)
    const anchor = position && this.#itemAt(position.place)
    if (this.#transcript.held.isFollowing) scroller.scrollTop = scroller.scrollHeight
    else if (anchor) {
      // At the end, a move may only be the browser's own, after items have gone.
      const top = anchor.offsetTop - position.offset + (isAtEnd && moved < 0 ? 0 : moved)
      if (Math.abs(top - scroller.scrollTop) >= 1) scroller.scrollTop = top
    }
    this.#notePosition()
    if (held.problem === undefined) this.#readAhead()
  }

  /** To its first mark, if it has one. */
  reveal(place: number): void {
    const item = this.#itemAt(place)
    const mark = item?.querySelector('.fold-body mark') ?? item?.querySelector('mark')
    const isTall = (item?.offsetHeight ?? 0) > this.#scroller.clientHeight
    ;(mark ?? item)?.scrollIntoView({ block: !mark && isTall ? 'start' : 'center' })
    // No scroll is reported in a log that fits its view.
    if (this.#scroller.scrollHeight <= this.#scroller.clientHeight && holdsEnd(this.#transcript.held))
      this.#transcript.setFollowing(true)
    this.#notePosition()
  }

  get #isAtEnd(): boolean {
    const { scrollHeight, scrollTop, clientHeight } = this.#scroller
    return scrollHeight - scrollTop - clientHeight <= AT_END_PX
  }

  #itemAt(place: number): HTMLElement | null {
    return this.#scroller.querySelector(`[data-place="${place}"]`)
  }

  #onScroll(): void {
    const moved = this.#scroller.scrollTop - this.#lastTop
    if (moved === 0) return
    if (this.#isAtEnd && holdsEnd(this.#transcript.held)) this.#transcript.setFollowing(true)
    else if (moved < 0) this.#transcript.setFollowing(false)
    this.#notePosition()
    this.#readAhead()
  }

  /** What has just been opened is to be read from its start. */
  #holdStillForFold({ target }: MouseEvent): void {
    if (!(target instanceof Element && target.closest('[aria-expanded=false]'))) return
    this.#transcript.setFollowing(false)
    requestAnimationFrame(() => this.#transcript.setFollowing(this.#isAtEnd && holdsEnd(this.#transcript.held)))
  }

  #notePosition(): void {
    const { scrollTop } = this.#scroller
    this.#lastTop = scrollTop
    const items = [...this.#scroller.querySelectorAll<HTMLElement>('[data-place]')]
    const first = items.find((item) => item.offsetTop + item.offsetHeight > scrollTop) ?? items.at(-1)
    this.#transcript.position = first && { place: Number(first.dataset['place']), offset: first.offsetTop - scrollTop }
  }

  #readAhead(): void {
    const { scrollHeight, scrollTop, clientHeight } = this.#scroller
    const [above, below] = [scrollTop, scrollHeight - scrollTop - clientHeight]
    const near = clientHeight * AHEAD_VIEWS
    const { held } = this.#transcript
    // In a view so tall that both edges are near, each page would drive out the last.
    if (held.items.length >= MAX_HELD && Math.max(above, below) < near * 3) return
    if (above < near && held.from > 0) void this.#transcript.extend('earlier')
    else if (below < near) void this.#transcript.extend('later')
  }
}
