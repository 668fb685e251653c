import { setTimeout as sleep } from 'node:timers/promises'
import { CallsignError, toFailure, type ErrorCode } from '../../../src-shared/errors.ts'
import { inDoubt, paused, without, withPrompt, type QueuedPrompt } from '../../panes/saved-queue.ts'
import { beginsAfresh, strays } from './rules.ts'
import type { QueueScope } from './scope.ts'

/** A terminal gives up sooner by itself. A chat's agent may stay silent. */
const TAKEN_LIMIT_MS = 60_000
/** How long an agent gets to begin the turn of a prompt that the last core typed. */
const BEGINS_LIMIT_MS = 20_000
/** A screen that is in the way is looked at again this long after it has changed. */
const LOOK_AFTER_MS = 250

const OBSTACLES: Partial<Record<ErrorCode, string>> = {
  DRAFT: 'The input box holds text that has not been submitted.',
  BLOCKED: 'The agent shows a menu or another view.',
}
const MISHAPS: Partial<Record<ErrorCode, string>> = {
  TIMEOUT: 'no turn began',
  BLOCKED: 'a dialog opened',
  DRAFT: 'someone else began to type',
  EXITED: 'the agent ended',
  TURN_FAILED: 'the agent answered with an error',
}

/** Submits a queue's prompts, each once: the intent is saved before the first key, and the prompt goes only on proof. */
export class Sender {
  readonly #scope: QueueScope
  readonly #due: () => QueuedPrompt | undefined
  #obstacle: string | undefined
  #isRunning = false
  /** Fires at the first change since the last attempt began. */
  #news = new AbortController()

  /** `due` gives the prompt that may be typed at this moment, if any. */
  constructor(scope: QueueScope, due: () => QueuedPrompt | undefined) {
    this.#scope = scope
    this.#due = due
  }

  /** What on the screen has kept the next prompt from being typed. */
  get obstacle(): string | undefined {
    return this.#obstacle
  }

  /** Call it after each change. It goes on for as long as a prompt is due. */
  async run(): Promise<void> {
    if (this.#isRunning) return this.#news.abort()
    this.#isRunning = true
    try {
      for (let next = this.#due(); next; next = this.#due()) await this.#attempt(next)
    } finally {
      this.#isRunning = false
      this.#setObstacle(undefined)
    }
  }

  /** It joins a turn that is under way, as `send` does. */
  sendNow(prompt: QueuedPrompt, signal: AbortSignal): Promise<void> {
    return this.#submit(prompt, false, signal)
  }

  /** For a prompt that an earlier core had begun to type. A turn proves it taken only if nothing else can have begun that. */
  async followTyped(): Promise<void> {
    const { owner } = this.#scope
    const prompt = owner.now.queue?.prompts.find(({ typed }) => typed)
    if (!prompt) return
    const [turns, { promptedAt }] = [prompt.typed?.turns ?? Infinity, owner.status]
    const isMuddled = (): boolean => owner.status.hasKeys === true || owner.status.promptedAt !== promptedAt
    const hasBegun = (): boolean => owner.now.turns > turns
    const isOver = (): boolean => turns === Infinity || hasBegun() || isMuddled() || owner.now.state !== 'idle'
    await owner.until(isOver, AbortSignal.timeout(BEGINS_LIMIT_MS)).catch(() => undefined)
    if (hasBegun() && !isMuddled()) this.#taken(prompt)
    else this.#doubt(prompt, 'Callsign stopped')
  }

  async #attempt(prompt: QueuedPrompt): Promise<void> {
    const { owner } = this.#scope
    const { textVersion } = owner
    const { signal: news } = (this.#news = new AbortController())
    try {
      await this.#submit(prompt, true)
    } catch (error) {
      const { code, message } = toFailure(error)
      const [reason, { queue }] = [OBSTACLES[code], owner.now]
      if (!queue || this.#due() !== prompt || code === 'CONFLICT') return
      if (reason === undefined) return owner.setQueue(paused(queue, 'agent', message))
      this.#setObstacle(reason)
      await owner.until(() => owner.textVersion !== textVersion, news).catch(() => undefined)
      if (this.#due() === prompt) await sleep(LOOK_AFTER_MS)
    }
  }

  /** Resolves once it has been taken. */
  async #submit(prompt: QueuedPrompt, isInItsTurn: boolean, signal?: AbortSignal): Promise<void> {
    const over = new AbortController()
    const progress = { isTyped: false, isTaken: false }
    let limit: NodeJS.Timeout | undefined
    const onTyped = (): void => {
      this.#saveIntent(prompt, isInItsTurn)
      progress.isTyped = true
      // Typing that has begun is not given up with whoever asked for it.
      signal?.removeEventListener('abort', giveUp)
      const late = new CallsignError('TIMEOUT', 'The agent has not been seen to take the prompt.')
      limit = setTimeout(() => over.abort(late), TAKEN_LIMIT_MS).unref()
    }
    const onSubmitted = (): void => {
      progress.isTaken = true
      this.#taken(prompt)
      over.abort()
    }
    const giveUp = (): void => over.abort(signal?.reason)
    signal?.addEventListener('abort', giveUp)
    const submission = { text: prompt.text, wait: isInItsTurn, patient: false, isQueued: true, onTyped, onSubmitted }
    try {
      await this.#scope.owner.submit(submission, over.signal)
    } catch (error) {
      if (progress.isTaken) return
      if (progress.isTyped) this.#doubt(prompt, MISHAPS[toFailure(error).code] ?? 'that failed')
      throw error
    } finally {
      clearTimeout(limit)
      signal?.removeEventListener('abort', giveUp)
    }
  }

  /** The last check, with no wait between it and the first key. Any change to a prompt makes it another object. */
  #saveIntent(prompt: QueuedPrompt, isInItsTurn: boolean): void {
    const { owner } = this.#scope
    const { queue, state, turns } = owner.now
    const isFree = queue?.prompts.includes(prompt) && !queue.prompts.some(({ typed }) => typed)
    if (!queue || !isFree || (isInItsTurn && this.#due() !== prompt) || strays(this.#scope, [prompt]).length > 0)
      throw new CallsignError('CONFLICT', 'The queue or its pane changed just then. The prompt was not sent.')
    const typed = withPrompt(queue, prompt.id, {
      typed: { turns: state === 'idle' ? turns : undefined },
      isUnsure: undefined,
    })
    owner.saveQueue(beginsAfresh(prompt.text) ? { ...typed, clearedHandle: prompt.handle } : typed)
    this.#setObstacle(undefined)
  }

  #taken(prompt: QueuedPrompt): void {
    const { owner } = this.#scope
    const rest = owner.now.queue && without(owner.now.queue, ({ id }) => id === prompt.id)
    const isSettled = prompt.isUnsure && rest?.pause?.cause === 'unsure' && !rest.prompts.some((one) => one.isUnsure)
    owner.setQueue(isSettled ? { ...rest, pause: undefined } : rest)
  }

  #doubt({ id }: QueuedPrompt, how: string): void {
    const { owner } = this.#scope
    if (owner.now.queue) owner.setQueue({ ...inDoubt(owner.now.queue, id, how), clearedHandle: undefined })
  }

  #setObstacle(reason: string | undefined): void {
    if (reason === this.#obstacle) return
    this.#obstacle = reason
    this.#scope.owner.noteChange()
  }
}
