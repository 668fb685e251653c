import { EventEmitter, once } from 'node:events'
import { setTimeout as sleep } from 'node:timers/promises'
import { isDeepStrictEqual } from 'node:util'
import pLimit from 'p-limit'
import type { Command } from '../../../../src-host/host.ts'
import type { AgentReport, AgentState } from '../../../agents/adapter.ts'
import type { AgentAnswers, Announced, Dialog, Seen } from '../../../agents/answers.ts'
import { shortHash } from '../../../system/ids.ts'
import { logError } from '../../../system/log.ts'
import { Requests, type OpenRequest } from '../../requests.ts'
import type { AgentWatcher } from '../agent-watcher.ts'
import type { Terminal } from '../terminal.ts'
import { Announcements } from './announcements.ts'

/** A key this recent may not have been acted on, and a person may be about to press another. */
export const HANDS_OFF_MS = 700
/** A dialog and the word of its request come by different roads, and can be this far apart on a busy machine. */
const APART_MS = 3000
const LOOK_AFTER_MS = 40
/** A dialog that follows a turn takes keys before it is drawn, which is usually within 20 ms. */
const DRAWN_AFTER_TURN_MS = 1000

interface DialogsScope {
  answers: AgentAnswers
  terminal: Terminal
  watcher: AgentWatcher
  program: Omit<Command, 'args'>
  secret: string
}

export interface DialogsMemory {
  announced: Announced[]
  open: OpenRequest[]
  shownKey?: string
  round: number
}

/**
 * Which request an agent in a terminal has in its dialog. A courier's reply can reach only the request that it is for.
 * Keys reach whatever is open, so a request that takes keys gets a new id after any key, which may have answered it.
 */
export class Dialogs extends EventEmitter<{ change: []; looked: [] }> {
  readonly answers: AgentAnswers
  readonly announced: Announcements
  /** It holds no more than the one that is shown. */
  readonly requests = new Requests()
  readonly #scope: DialogsScope
  readonly #withLock = pLimit(1)
  #shown: { dialog: Dialog; since: number } | undefined
  /** Of the last that was shown, until that is known to be over. */
  #shownKey: string | undefined
  #keysWhenShown = 0
  #state: AgentState | undefined
  #round: number
  #keys = { count: 0, at: -Infinity, wereInMenu: false }
  #turnEndedAt = -Infinity
  #timers: { look?: NodeJS.Timeout; keys?: NodeJS.Timeout; apart?: NodeJS.Timeout } = {}
  /** The screen says nothing of the events that are being played. */
  #isCatchingUp: boolean
  #hasEnded = false

  constructor(scope: DialogsScope, memory?: DialogsMemory) {
    super()
    this.setMaxListeners(0)
    this.#scope = scope
    this.answers = scope.answers
    this.announced = new Announcements(memory?.announced)
    this.requests.replaceAll(memory?.open ?? [])
    this.#state = scope.watcher.said.state
    this.#shownKey = memory?.shownKey
    this.#round = memory?.round ?? 0
    this.#isCatchingUp = memory !== undefined
    this.requests.on('change', () => this.emit('change'))
    scope.watcher.on('heard', this.#onHeard).on('reported', this.#onReport)
    scope.terminal.on('drawn', this.#onDrawn).on('keys', this.#onKeys)
  }

  get memory(): DialogsMemory {
    const [announced, open] = [this.announced.all, this.requests.all]
    return { announced, open, shownKey: this.#shownKey, round: this.#round }
  }

  /** As of the last look, with when it was first seen. */
  get shown(): { dialog: Dialog; since: number } | undefined {
    return this.#shown
  }

  /** Counts the keys that have reached the pane, but for those of an answer or an interrupt. */
  get keyCount(): number {
    return this.#keys.count
  }

  get hasEnded(): boolean {
    return this.#hasEnded
  }

  readonly #onReport = ({ announces, allAnnounced }: AgentReport): void => {
    if (allAnnounced) this.announced.replaceAll(allAnnounced)
    // An agent that gives no state would never be seen to open the dialog.
    else if (announces && this.#state !== undefined) this.announced.add(announces)
    else return
    this.#letHooksGoUnlessBlocked()
    void this.look()
  }

  caughtUp(): Promise<void> {
    this.#isCatchingUp = false
    this.#turnEndedAt = performance.now()
    if (this.announced.hasHooks) this.#letHooksGoUnlessBlocked()
    return this.look()
  }

  look(): Promise<void> {
    return this.#withLock(() => this.#look()).catch((error: unknown) => logError('reading a dialog', error))
  }

  async seen(): Promise<Seen> {
    const { terminal, watcher, program } = this.#scope
    const { text: screen } = await terminal.capture()
    return { screen, message: watcher.said.message, hasSubAgents: watcher.said.hasSubAgents, cwd: program.cwd }
  }

  /** False if it is not met in time, or the agent has gone. It is asked after each look and each signal. */
  async until(isMet: () => boolean, limitMs: number): Promise<boolean> {
    if (isMet()) return true
    const limit = new AbortController()
    const timer = setTimeout(() => limit.abort(), limitMs)
    while (!isMet() && !this.#hasEnded && !limit.signal.aborted)
      await once(this, 'looked', { signal: limit.signal }).catch(() => undefined)
    clearTimeout(timer)
    return isMet()
  }

  /** So that whoever sees the pane blocked finds what it asks. It does not wait for a dialog that nothing will tell of. */
  async untilRead(): Promise<void> {
    const { watcher } = this.#scope
    const isComing = (): boolean =>
      this.announced.all.length > 0 || (this.answers.announcedLate?.test(watcher.said.message ?? '') ?? false)
    if (this.#isCatchingUp) return
    await this.until(() => this.#state !== 'blocked' || this.requests.shown !== undefined || !isComing(), APART_MS)
  }

  async untilHandsOff(signal?: AbortSignal): Promise<void> {
    for (let left; (left = this.#keys.at + HANDS_OFF_MS - performance.now()) > 0; signal?.throwIfAborted())
      await sleep(left)
  }

  /** Until then, the Enter of a prompt could accept a dialog that nothing has shown yet. */
  async untilDrawnAfterTurn(): Promise<void> {
    const left = this.#turnEndedAt + DRAWN_AFTER_TURN_MS - performance.now()
    if (this.answers.findAfterTurn && left > 0) await sleep(left)
  }

  /** After keys of an answer or an interrupt. */
  notePressed(): Promise<void> {
    this.#round++
    return this.look()
  }

  end(): void {
    this.#hasEnded = true
    for (const timer of Object.values(this.#timers)) clearTimeout(timer)
    this.#scope.watcher.off('heard', this.#onHeard).off('reported', this.#onReport)
    this.#scope.terminal.off('drawn', this.#onDrawn).off('keys', this.#onKeys)
    this.emit('looked')
  }

  get #hasOwnRequest(): boolean {
    return this.announced.all.some(({ isSubAgents }) => !isSubAgents)
  }

  /** It may have a dialog that it does not report as one. */
  get #isJustAfterTurn(): boolean {
    if (this.#state !== 'idle' || !this.answers.findAfterTurn) return false
    return this.#hasOwnRequest || performance.now() - this.#turnEndedAt < APART_MS
  }

  readonly #onHeard = (): void => {
    const [before, { state }] = [this.#state, this.#scope.watcher.said]
    this.#state = state
    if (state !== before && state !== 'blocked') {
      const shownKey = this.#shownKey
      this.announced.drop(({ key, isSubAgents }) => key === shownKey || (state === 'idle' && !isSubAgents))
      this.#shownKey = undefined
      this.#round++
      this.#show(undefined)
      if (state === 'idle' && before !== undefined) this.#turnEndedAt = performance.now()
      if (this.announced.hasHooks) this.#letHooksGoUnlessBlocked()
    }
    if (this.#isWorthLooking) void this.look()
    this.emit('looked')
  }

  get #isWorthLooking(): boolean {
    return (this.#state === 'blocked' && this.announced.all.length > 0) || this.#isJustAfterTurn
  }

  readonly #onDrawn = (): void => {
    if (!this.#isWorthLooking) return
    this.#timers.look ??= setTimeout(() => {
      this.#timers.look = undefined
      void this.look()
    }, LOOK_AFTER_MS)
  }

  readonly #onKeys = (): void => {
    const wereInMenu = this.#keys.wereInMenu || (this.#shown !== undefined && 'menu' in this.#shown.dialog)
    this.#keys = { count: this.#keys.count + 1, at: performance.now(), wereInMenu }
    if (!wereInMenu) return
    this.#round++
    this.#offer()
    clearTimeout(this.#timers.keys)
    this.#timers.keys = setTimeout(() => {
      this.#keys.wereInMenu = false
      void this.look()
    }, HANDS_OFF_MS)
  }

  /** A hook whose dialog does not open was answered by key before it spoke, or is itself what keeps that shut. */
  #letHooksGoUnlessBlocked(): void {
    clearTimeout(this.#timers.apart)
    this.#timers.apart = setTimeout(() => {
      if (this.#state !== 'blocked') this.announced.letHooksGo()
    }, APART_MS)
  }

  async #look(): Promise<void> {
    if (this.#isCatchingUp || this.#hasEnded) return
    const { watcher, program } = this.#scope
    const seen = this.#isWorthLooking ? await this.seen() : undefined
    const { shownId } = watcher.said
    if (seen && shownId !== undefined && this.#isJustAfterTurn && !this.#hasOwnRequest) {
      const found = await this.answers.findAfterTurn?.(seen.screen, shownId, program.env)
      if (found) this.announced.add(found)
    }
    if (this.#hasEnded) return
    const fitting = seen && this.#isWorthLooking ? this.answers.dialogsFor(this.announced.all, seen) : []
    const dialog = fitting.find(({ request }) => request.key === this.#shownKey) ?? fitting.at(-1)
    const isCertain = fitting.every(({ request }) => isDeepStrictEqual(request.call, dialog?.request.call))
    this.#show(isCertain ? dialog : undefined)
    watcher.noteIdleDialog(dialog !== undefined)
    this.emit('looked')
  }

  #show(dialog: Dialog | undefined): void {
    const [before, shownKey] = [this.#shown, this.#shownKey]
    if (dialog && dialog.request.key !== shownKey) {
      // With no key since, the last one has only been covered, or was taken for this one before this was announced.
      if (this.#keys.count > this.#keysWhenShown) this.announced.drop(({ key }) => key === shownKey)
      this.#keysWhenShown = this.#keys.count
      this.#shownKey = dialog.request.key
    }
    const isSame = before && before.dialog.request.key === dialog?.request.key
    this.#shown = dialog && { dialog, since: isSame ? before.since : performance.now() }
    this.#offer()
  }

  #offer(): void {
    const dialog = this.#shown?.dialog
    const takesKeys = dialog && 'menu' in dialog
    const isOffered = dialog && !(takesKeys && (dialog.isEditing || this.#keys.wereInMenu))
    const id = isOffered
      ? shortHash(JSON.stringify([this.#scope.secret, dialog.ask, takesKeys && this.#round]))
      : undefined
    if (id === this.requests.all[0]?.id) return
    this.requests.replaceAll(dialog && id ? [{ id, what: dialog.ask, answers: [] }] : [])
  }
}
