/** After a push, and while checks are pending, each wait is twice the last. */
const FIRST_WAIT_MS = 5000
const LONGEST_WAIT_MS = 120_000
/** GitHub lists a commit's checks only some time after the push. */
const LOOKS_AFTER_PUSH = 3
/** A worktree that comes into sight again within this time is not asked about again. */
const FRESH_MS = 30_000

export interface Heard {
  /** It changes with each push. */
  pushed: string
  /** Absent when gh was not asked. */
  isPending?: boolean
}

/** With `ifPushedSince`, it asks gh only if `pushed` is no longer that. */
type Look = (path: string, ifPushedSince?: string) => Promise<Heard>

interface Followed {
  pushed?: string
  askedAt: number
  isPending: boolean
  /** Since the last push. */
  waits: number
  timer?: NodeJS.Timeout
  looking?: boolean
  next?: 'ask' | 'askIfPushed'
}

/** When to ask about a pull request: after something has happened, and again only while its checks run in sight. */
export class AskingTimes {
  readonly #look: Look
  readonly #followed = new Map<string, Followed>()
  /** By connection. */
  readonly #shown = new Map<AbortSignal, string[]>()

  constructor(look: Look) {
    this.#look = look
  }

  show(viewer: AbortSignal, paths: string[]): void {
    if (viewer.aborted) return
    if (!this.#shown.has(viewer)) viewer.addEventListener('abort', () => this.#shown.delete(viewer))
    this.#shown.set(viewer, paths)
    for (const path of paths) {
      const followed = this.#of(path)
      if (Date.now() - followed.askedAt >= FRESH_MS) this.#start(path, 'ask')
      else if (!followed.timer && !followed.looking) this.#wait(path)
    }
  }

  /** An agent may have opened or merged one in its turn. A shell rests far too often for that to be asked each time. */
  noteRest(path: string, isAgent: boolean): void {
    if (this.#isShown(path)) this.#start(path, isAgent ? 'ask' : 'askIfPushed')
    else if (isAgent) this.#of(path).askedAt = -Infinity
  }

  notePush(path: string): void {
    this.#of(path).waits = 0
    this.#wait(path)
  }

  close(): void {
    this.#shown.clear()
    for (const { timer } of this.#followed.values()) clearTimeout(timer)
  }

  #of(path: string): Followed {
    const followed = this.#followed.get(path) ?? { askedAt: -Infinity, isPending: false, waits: LOOKS_AFTER_PUSH }
    this.#followed.set(path, followed)
    return followed
  }

  #isShown(path: string): boolean {
    return [...this.#shown.values()].some((paths) => paths.includes(path))
  }

  #start(path: string, what: NonNullable<Followed['next']>): void {
    const followed = this.#of(path)
    if (what === 'ask') followed.askedAt = Date.now()
    if (followed.next !== 'ask') followed.next = what
    if (!followed.looking) void this.#run(path, followed)
  }

  async #run(path: string, followed: Followed): Promise<void> {
    followed.looking = true
    while (followed.next) {
      const since = followed.next === 'askIfPushed' ? followed.pushed : undefined
      followed.next = undefined
      const heard = await this.#look(path, since).catch(() => undefined)
      if (!heard) continue
      if (followed.pushed !== undefined && heard.pushed !== followed.pushed) followed.waits = 0
      followed.pushed = heard.pushed
      followed.isPending = heard.isPending ?? (since !== undefined && followed.isPending)
      if (heard.isPending !== undefined) this.#wait(path)
    }
    followed.looking = false
  }

  #wait(path: string): void {
    const followed = this.#of(path)
    clearTimeout(followed.timer)
    followed.timer = undefined
    if (!this.#isShown(path) || !(followed.isPending || followed.waits < LOOKS_AFTER_PUSH)) return
    followed.timer = setTimeout(
      () => {
        followed.timer = undefined
        if (!this.#isShown(path)) return
        followed.waits++
        this.#start(path, 'ask')
      },
      Math.min(FIRST_WAIT_MS * 2 ** followed.waits, LONGEST_WAIT_MS),
    )
  }
}
