import { randomUUID } from 'node:crypto'
import { EventEmitter } from 'node:events'
import { z } from 'zod'
import type { ToolCall } from '../../../../src-shared/chat.ts'
import type { ItemSink } from '../../../conversations/chat/item-list.ts'
import type { ChatLink } from '../../chat.ts'
import { contextTokensOf } from '../context.ts'
import { askOf } from './asks.ts'
import {
  ABORTED,
  authorOf,
  endingOf,
  failure,
  itemOf,
  messageInfo,
  messagePart,
  whyFailed,
  type Author,
  type Failure,
} from './parts.ts'

/** Parts follow their message closely. */
const AUTHORS_KEPT = 64

const text = z.string().optional()
const count = z.number().default(0)
const info = messageInfo.extend({
  id: z.string(),
  sessionID: z.string(),
  providerID: text,
  modelID: text,
  tokens: z
    .object({ input: count, output: count, reasoning: count, cache: z.object({ read: count, write: count }) })
    .optional(),
})
const part = messagePart.extend({ sessionID: z.string(), messageID: z.string() })
const event = z.object({
  type: z.string(),
  properties: z.looseObject({
    sessionID: text,
    requestID: text,
    partID: text,
    delta: text,
    status: z.object({ type: z.string(), message: text }).optional().catch(undefined),
    error: failure.optional().catch(undefined),
  }),
})

export interface Heard {
  sessionId?: string
  /** By model. */
  windows: Record<string, number>
  authors: [messageId: string, author: Author][]
  /** By a sub-agent's session, the item that started it. */
  parents: Record<string, string>
  /** The last reply's message, and how its turn has failed. */
  turn?: { messageId?: string; error?: Failure }
  /** A command, which does not come back as it was sent. */
  awaitedCommand?: string
}

/** Turns its server's events into a pane's items and state. Each replaces what an earlier one said, so any may come twice. */
export class ServerEvents extends EventEmitter<{ busy: []; error: [refusal: Error]; model: [name: string] }> {
  readonly #link: ChatLink
  readonly #heard: Heard
  /** Those that have begun, and have no text yet. */
  readonly #empty = new Map<string, 'reply' | 'thinking'>()

  constructor(link: ChatLink, heard: Heard) {
    super()
    this.#link = link
    this.#heard = heard
  }

  /** `call` is the one that it asks leave for. */
  take(raw: unknown, call?: ToolCall): void {
    const { type, properties: given = {} } = event.safeParse(raw).data ?? {}
    const isOwn = given.sessionID !== undefined && given.sessionID === this.#heard.sessionId
    if (type === 'message.updated') this.takeMessage(given['info'])
    if (type === 'message.part.updated') this.takePart(given['part'])
    if (type === 'permission.asked' || type === 'question.asked') this.takeAsk(given, call)
    if (given.requestID !== undefined) this.#link.withdraws(({ id }) => id === given.requestID)
    if (!isOwn) return
    if (type === 'message.part.delta') this.#add(given.partID ?? '', given.delta ?? '')
    if (type === 'session.status') this.setBusy(given.status?.type !== 'idle')
    if (given.status?.type === 'retry') this.#link.retries(given.status.message ?? '')
    if (type === 'session.error' && given.error) this.fail(given.error)
  }

  /** This server runs only one conversation, so every request is that one's or a sub-agent's. */
  takeAsk(request: unknown, call?: ToolCall): void {
    const ask = askOf(request, call)
    if (ask) this.#link.asks(ask)
  }

  takeMessage(raw: unknown): void {
    const { data } = info.safeParse(raw)
    if (!data) return
    const { id, sessionID, error, providerID, modelID } = data
    const [heard, author] = [this.#heard, authorOf(data)]
    const isNew = !heard.authors.some(([known]) => known === id)
    if (isNew) heard.authors = [...heard.authors.slice(-AUTHORS_KEPT), [id, author]]
    if (sessionID !== heard.sessionId || author === 'user') return
    if (heard.turn && isNew) heard.turn = { messageId: id }
    if (heard.turn?.messageId === id) heard.turn.error = error ?? heard.turn.error
    if (error) this.#link.items.put(endingOf(id, error, Date.now()))
    const name = `${providerID}/${modelID}`
    if (author === 'agent' && isNew) this.emit('model', name)
    const about = author === 'agent' && { model: name, contextWindow: heard.windows[name] }
    this.#link.uses({ ...about, contextTokens: contextTokensOf(data) })
  }

  takePart(raw: unknown): void {
    const { data } = part.safeParse(raw)
    if (!data) return
    const { id, type, sessionID, messageID, state, metadata } = data
    const [heard, isOwn] = [this.#heard, sessionID === this.#heard.sessionId]
    const author = heard.authors.find(([known]) => known === messageID)?.[1] ?? 'agent'
    const items: ItemSink = isOwn ? this.#link.items : this.#link.items.stepsOf(heard.parents[sessionID] ?? '')
    const item = itemOf(data, author, messageID, Date.now(), items.get(messageID))
    if (item && (isOwn || author !== 'user')) {
      const { steps, at = item.at } = items.get(item.id) ?? {}
      items.put({ ...item, steps, at })
    }
    if (!item && isOwn && author === 'agent' && !data.time?.end && (type === 'text' || type === 'reasoning'))
      this.#empty.set(id, type === 'text' ? 'reply' : 'thinking')
    else this.#empty.delete(id)
    const child = state?.metadata['sessionId']
    if (typeof child === 'string') heard.parents[child] ??= heard.parents[sessionID] ?? id
    if (isOwn && metadata?.callsign !== undefined) this.#link.took(metadata.callsign)
  }

  setBusy(isBusy: boolean): void {
    const heard = this.#heard
    const { turn, awaitedCommand } = heard
    if (isBusy) {
      Object.assign(heard, { turn: turn ?? {}, awaitedCommand: undefined })
      if (awaitedCommand !== undefined) this.#link.took(awaitedCommand)
      this.emit('busy')
      return this.#link.turnBegan()
    }
    if (!turn) return
    const { error, messageId = randomUUID() } = turn
    heard.turn = undefined
    if (!error) return this.#link.turnEnded({ outcome: 'done' })
    this.#link.items.put(endingOf(messageId, error, Date.now()))
    if (error.name === 'ProviderAuthError' || error.data.statusCode === 401) this.#link.isSignedOut()
    this.#link.turnEnded(
      error.name === ABORTED ? { outcome: 'interrupted' } : { outcome: 'failed', error: whyFailed(error) },
    )
  }

  /** With no turn, it is the refusal of a prompt that someone may be waiting on. */
  fail(error: Failure): void {
    if (this.#heard.turn) this.#heard.turn.error ??= error
    else if (error.name !== ABORTED && this.listenerCount('error') > 0) this.emit('error', new Error(whyFailed(error)))
  }

  #add(id: string, delta: string): void {
    const type = this.#empty.get(id)
    if (type && !this.#link.items.get(id))
      this.#link.items.put({ id, type, text: delta, at: Date.now(), unfinished: true })
    else this.#link.items.add(id, delta)
  }
}
