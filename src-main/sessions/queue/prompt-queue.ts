import { CallsignError } from '../../../src-shared/errors.ts'
import { hasEnded } from '../../../src-shared/model.ts'
import type { Queue, QueueView } from '../../panes/queue.ts'
import {
  PAUSE_REASONS,
  paused,
  without,
  withPrompt,
  type QueuedPrompt,
  type SavedQueue,
} from '../../panes/saved-queue.ts'
import { newId } from '../../system/ids.ts'
import { logError } from '../../system/log.ts'
import { followConversation, requireAgent, requireRoom, requireTurns, strays } from './rules.ts'
import type { QueueScope } from './scope.ts'
import { Sender } from './sender.ts'

const WAITS = { answer: 'The agent is waiting for an answer.', edit: 'The next prompt is being edited.' }

/** One session's queue: what can be done to it, and when its next prompt is due. */
export class PromptQueue implements Queue {
  readonly #scope: QueueScope
  readonly #sender: Sender
  /** The ids of the prompts that each window is editing. */
  readonly #holds = new Map<AbortSignal, Set<string>>()
  #isCatchingUp = false
  #isLookDue = false

  constructor(scope: QueueScope) {
    this.#scope = scope
    this.#sender = new Sender(scope, () => this.#due())
  }

  get view(): QueueView {
    const queue = this.#saved
    if (!queue) return {}
    const { prompts, pause } = queue
    const others = strays(this.#scope, prompts)
    const queued = prompts.map((prompt) => ({
      id: prompt.id,
      text: prompt.text,
      sending: prompt.typed && (true as const),
      unsure: prompt.isUnsure,
      elsewhere: others.includes(prompt) || undefined,
    }))
    const queueWaiting = this.#whyWaiting
    const { state, since } = this.#scope.owner.now
    const isInDoubt = prompts.some(({ isUnsure }) => isUnsure)
    const stuckSince = isInDoubt ? pause?.since : queueWaiting && state === 'idle' ? since : undefined
    return { queued, queuePaused: pause?.reason, queueWaiting, stuckSince }
  }

  get isPending(): boolean {
    return this.#saved !== undefined && !this.#saved.pause
  }

  get isMoving(): boolean {
    return this.isPending && this.#whyWaiting === undefined
  }

  get awaitsRetry(): boolean {
    return this.#saved?.pause?.cause === 'agent'
  }

  add(text: string): void {
    const { owner } = this.#scope
    const prompts = this.#saved?.prompts ?? []
    requireRoom(prompts, text)
    const handle = requireAgent(this.#scope)
    if (hasEnded(owner.now.state)) throw owner.endedError()
    requireTurns(this.#scope)
    owner.saveQueue({ ...this.#saved, prompts: [...prompts, { id: newId('q'), text, handle }] })
  }

  edit(item: string, text: string): void {
    const [queue, { id }] = this.#find(item)
    requireRoom(without(queue, (prompt) => prompt.id === id)?.prompts ?? [], text)
    this.#scope.owner.saveQueue(withPrompt(queue, id, { text }))
  }

  remove(item?: string): void {
    const [queue, only] = item === undefined ? [this.#saved] : this.#find(item)
    this.#scope.owner.saveQueue(queue && without(queue, (prompt) => (only ? prompt === only : !prompt.typed)))
  }

  move(item: string, place: number): void {
    const [queue, prompt] = this.#find(item)
    const { length } = queue.prompts
    if (place > length) throw new CallsignError('INVALID_INPUT', `The queue's places are from 1 to ${length}.`)
    const prompts = queue.prompts.filter((other) => other !== prompt).toSpliced(place - 1, 0, prompt)
    this.#scope.owner.saveQueue({ ...queue, prompts })
  }

  async sendNow(item: string, signal: AbortSignal): Promise<void> {
    const [, prompt] = this.#find(item)
    requireAgent(this.#scope)
    this.#requireOwn([prompt])
    if (this.#isHeld(prompt)) throw new CallsignError('CONFLICT', 'That prompt is being edited in a window.')
    await this.#sender.sendNow(prompt, signal)
  }

  hold(item: string, holder: AbortSignal): void {
    const [, { id }] = this.#find(item)
    holder.throwIfAborted()
    if (!this.#holds.has(holder)) holder.addEventListener('abort', this.#dropGoneHolders)
    this.#holds.set(holder, (this.#holds.get(holder) ?? new Set<string>()).add(id))
    this.#scope.owner.noteChange()
  }

  release(item: string, holder: AbortSignal): void {
    this.#holds.get(holder)?.delete(item)
    this.#dropGoneHolders()
  }

  pause(): void {
    this.#scope.owner.saveQueue(paused(this.#require(), 'person', 'You paused it.'))
  }

  pauseAsInterrupted(): void {
    if (this.#saved) this.#scope.owner.setQueue(paused(this.#saved, 'agent', PAUSE_REASONS.interrupted))
  }

  requireResumable(isHere: boolean): void {
    const [{ prompts }, { paneId }] = [this.#require(), this.#scope.owner]
    requireAgent(this.#scope)
    requireTurns(this.#scope)
    if (!isHere) this.#requireOwn(prompts)
    const place = prompts.findIndex(({ isUnsure }) => isUnsure) + 1
    if (place === 0) return
    const message = `The agent may have prompt ${place} already. Look in the pane, and then \`callsign queue remove ${paneId} ${place}\` or \`callsign queue send ${paneId} ${place}\`.`
    throw new CallsignError('CONFLICT', message, { paneId })
  }

  resume(isHere: boolean): void {
    this.requireResumable(isHere)
    const [queue, handle] = [this.#require(), requireAgent(this.#scope)]
    const prompts = isHere ? queue.prompts.map((prompt) => ({ ...prompt, handle })) : queue.prompts
    this.#scope.owner.saveQueue({ ...queue, prompts, pause: undefined })
  }

  carryOn(): void {
    const { owner } = this.#scope
    const { queue, turn, firstPrompt } = owner.now
    const isWell = (turn.last?.outcome ?? 'done') === 'done' && firstPrompt?.reason === undefined
    if (queue && this.awaitsRetry && isWell) owner.setQueue({ ...queue, pause: undefined })
  }

  /** What an earlier core missed is about to be played, and until `caughtUp` the pane's state is not its agent's. */
  catchUp(): void {
    this.#isCatchingUp = true
  }

  caughtUp(): void {
    this.#isCatchingUp = false
    this.#sender.followTyped().catch((error: unknown) => logError('following a queued prompt', error))
    this.look()
  }

  /** Called at each change of the session. Only the store tells of a change of conversation. */
  readonly look = (): void => {
    const { owner, records } = this.#scope
    if (this.#isLookDue || this.#isCatchingUp) return
    records.store.off('commit', this.look)
    if (!this.#saved || !owner.isSaving) return
    records.store.on('commit', this.look)
    this.#isLookDue = true
    queueMicrotask(() => {
      this.#isLookDue = false
      this.#lookNow().catch((error: unknown) => logError('sending a queued prompt', error))
    })
  }

  async #lookNow(): Promise<void> {
    if (!this.#saved || !this.#isLive) return
    this.#scope.owner.setQueue(followConversation(this.#scope, this.#saved))
    await this.#sender.run()
  }

  get #saved(): SavedQueue | undefined {
    return this.#scope.owner.now.queue
  }

  get #isLive(): boolean {
    const { owner, records } = this.#scope
    return owner.isSaving && records.store.isOpen && !this.#isCatchingUp
  }

  get #whyWaiting(): string | undefined {
    const [{ state }, next] = [this.#scope.owner.now, this.#saved?.prompts[0]]
    if (!next || !this.isPending) return undefined
    if (state === 'blocked') return WAITS.answer
    if (state !== 'idle') return undefined
    return this.#isHeld(next) ? WAITS.edit : this.#sender.obstacle
  }

  #due(): QueuedPrompt | undefined {
    const [{ state }, prompts = []] = [this.#scope.owner.now, this.#saved?.prompts]
    const [next] = prompts
    if (!next || !this.#isLive || !this.isPending || state !== 'idle' || this.#isHeld(next)) return undefined
    const isClear = !prompts.some(({ typed, isUnsure }) => typed ?? isUnsure)
    return isClear && strays(this.#scope, [next]).length === 0 ? next : undefined
  }

  #isHeld({ id }: QueuedPrompt): boolean {
    return [...this.#holds.values()].some((ids) => ids.has(id))
  }

  readonly #dropGoneHolders = (): void => {
    for (const [holder, ids] of this.#holds) {
      if (!holder.aborted && ids.size > 0) continue
      holder.removeEventListener('abort', this.#dropGoneHolders)
      this.#holds.delete(holder)
    }
    this.#scope.owner.noteChange()
  }

  #require(): SavedQueue {
    const { paneId } = this.#scope.owner
    if (this.#saved) return this.#saved
    throw new CallsignError('NOT_FOUND', `The pane ${paneId} has no queued prompts.`, { paneId })
  }

  /** One that can still be changed. */
  #find(item: string): [SavedQueue, QueuedPrompt] {
    const [queue, { paneId }] = [this.#require(), this.#scope.owner]
    const prompt = queue.prompts.find(({ id }, index) => item === id || item === String(index + 1))
    if (!prompt) {
      const message = `The queue of pane ${paneId} has no prompt "${item}". It may have been sent.`
      throw new CallsignError('NOT_FOUND', message, { paneId })
    }
    if (prompt.typed) throw new CallsignError('CONFLICT', 'That prompt is being sent.', { paneId })
    return [queue, prompt]
  }

  #requireOwn(prompts: QueuedPrompt[]): void {
    const { paneId } = this.#scope.owner
    if (strays(this.#scope, prompts).length === 0) return
    const message = `The pane ${paneId} shows another conversation than the one that this was queued for. Go back to that one, or \`callsign queue resume ${paneId} --here\`.`
    throw new CallsignError('CONFLICT', message, { paneId })
  }
}
