import { once } from 'node:events'
import { setTimeout as sleep } from 'node:timers/promises'
import { aborted } from 'node:util'
import { z } from 'zod'
import { dataUrlOf } from '../../../conversations/chat/items.ts'
import type { Ask, ChatChoices, ChatDriver, ChatLink, ChatMessage, Verdict } from '../../chat.ts'
import { addressIn, modelCalled, Server, sessionPath } from '../server.ts'
import { askOf, callBehind, replyTo } from './asks.ts'
import { COMPACT, readCatalogue } from './catalogue.ts'
import { firstChoices } from './choices.ts'
import { ServerEvents, type Heard } from './events.ts'
import { ABORTED } from './parts.ts'

const RECONNECT_MS = 500
/** Earlier ones are finished, and are read from its database. */
const MESSAGES_READ_AGAIN = 20

const session = z.object({
  id: z.string(),
  agent: z.string().optional(),
  model: z.object({ id: z.string(), providerID: z.string() }).optional(),
})
const messages = z.array(z.object({ info: z.looseObject({ id: z.string() }), parts: z.array(z.unknown()) }))
const statuses = z.record(z.string(), z.object({ type: z.string() }))
const permissionAsked = z.object({ type: z.literal('permission.asked'), properties: z.unknown() })
const list = z.array(z.unknown())

interface Memory extends Heard {
  address?: string
  commands: string[]
  model?: string
  agent?: string
}

/** `opencode serve`, over HTTP and its stream of events. Its stdout gives only its address. */
export class OpenCodeDriver implements ChatDriver {
  readonly memory: Memory
  readonly #link: ChatLink
  readonly #events: ServerEvents
  readonly #listening = Promise.withResolvers<void>()
  #creating: Promise<string> | undefined

  constructor(link: ChatLink, memory: unknown = { windows: {}, authors: [], parents: {}, commands: [] }) {
    this.#link = link
    this.memory = memory as Memory
    this.#events = new ServerEvents(link, this.memory)
    // Which is its default shows only in a reply.
    this.#events.on('model', (model) => void this.choose({ model: this.memory.model ?? model }))
  }

  async open(): Promise<void> {
    const { signal, start } = this.#link
    await Promise.race([this.#listening.promise, aborted(signal, this)])
    await this.#follow(false)
    const [{ offer, windows }, resumed] = await Promise.all([
      readCatalogue(this.#server),
      start.resumeId === undefined
        ? undefined
        : this.#server.call('GET', sessionPath(start.resumeId)).then((found) => session.parse(found)),
    ])
    Object.assign(this.memory, { windows, commands: offer.commands.map(({ name }) => name), sessionId: resumed?.id })
    this.#link.offers(offer)
    const model = resumed?.model && `${resumed.model.providerID}/${resumed.model.id}`
    await this.choose(firstChoices(start, offer, { model, permissionMode: resumed?.agent }))
    if (resumed) {
      this.#link.shows(resumed.id)
      // For how full its context is.
      for (const { info } of await this.#lastMessages(resumed.id, 1)) this.#events.takeMessage(info)
    }
    if (offer.models.length === 0) this.#link.isSignedOut()
  }

  takeUp(): Promise<void> {
    return this.#follow(true)
  }

  receive(line: string): void {
    this.memory.address ??= addressIn(line)
    if (this.memory.address !== undefined) this.#listening.resolve()
  }

  async send({ id, text, images }: ChatMessage): Promise<void> {
    const path = sessionPath(this.memory.sessionId ?? (await (this.#creating ??= this.#create())))
    const { model: name, agent, commands } = this.memory
    const model = modelCalled(name)
    const files = images.map((image) => ({ type: 'file', mime: image.type, url: dataUrlOf(image) }))
    const [, command = '', args = ''] = /^\/(\S+)\s*([^]*)$/.exec(text) ?? []
    if (!commands.includes(command)) {
      const parts = [{ type: 'text', text, metadata: { callsign: id } }, ...files]
      const accepted = this.#server.call('POST', `${path}/prompt_async`, { parts, model, agent })
      await (this.memory.turn ? accepted : this.#untilBusy(accepted, false))
      return
    }
    // These are answered only when their turn ends.
    this.memory.awaitedCommand = id
    const ended =
      command === COMPACT
        ? this.#server.call('POST', `${path}/summarize`, model ?? {})
        : this.#server.call('POST', `${path}/command`, { command, arguments: args, model: name, agent, parts: files })
    await this.#untilBusy(ended, true).finally(() => (this.memory.awaitedCommand = undefined))
  }

  async interrupt(): Promise<void> {
    const { sessionId } = this.memory
    if (sessionId === undefined) return
    // Between two steps it says nothing of why it stopped.
    this.#events.fail({ name: ABORTED, data: {} })
    await this.#server.call('POST', `${sessionPath(sessionId)}/abort`)
  }

  async answer(ask: Ask, verdict: Verdict): Promise<void> {
    await this.#server.call('POST', ...replyTo(ask, verdict))
  }

  /** Both go with each prompt. */
  async choose({ model = this.memory.model, permissionMode = this.memory.agent }: ChatChoices): Promise<void> {
    Object.assign(this.memory, { model, agent: permissionMode })
    this.#link.offers({ model, permissionMode })
    this.#link.uses({ model, contextWindow: this.memory.windows[model ?? ''] })
  }

  async rename(title: string): Promise<void> {
    await this.#server.call('PATCH', sessionPath(this.memory.sessionId ?? ''), { title })
  }

  /** It accepts a prompt before it has looked at it, and tells of one that it cannot run only in an event. */
  async #untilBusy(request: Promise<unknown>, isOverWithAnswer: boolean): Promise<void> {
    const over = new AbortController()
    const busy = once(this.#events, 'busy', { signal: AbortSignal.any([over.signal, this.#link.signal]) })
    await Promise.race([busy, request.then(() => (isOverWithAnswer ? undefined : busy))]).finally(() => {
      over.abort()
      this.#link.signal.throwIfAborted()
    })
  }

  get #server(): Server {
    return new Server(this.memory.address ?? '', this.#link.start.env, this.#link.signal)
  }

  /** At the first prompt, since it saves one at once and would list an empty one. */
  async #create(): Promise<string> {
    const { id } = session.parse(
      await this.#server.call('POST', '/session', {}).finally(() => (this.#creating = undefined)),
    )
    this.memory.sessionId = id
    this.#link.shows(id)
    return id
  }

  /** Resolves once it is connected and up to date. It then follows for as long as the process lives. */
  async #follow(hasMissedSome: boolean): Promise<void> {
    const { signal } = this.#link
    const connect = async (catchesUp: boolean): Promise<AsyncGenerator> => {
      const events = this.#server.events()
      await events.next()
      if (catchesUp) await this.#catchUp()
      return events
    }
    const readOn = async (first: Promise<AsyncGenerator>): Promise<void> => {
      for (let connected: typeof first | undefined = first; !signal.aborted; connected = undefined) {
        try {
          const events = await (connected ?? sleep(RECONNECT_MS, undefined, { signal }).then(() => connect(true)))
          for await (const event of events) {
            const call = await callBehind(this.#server, permissionAsked.safeParse(event).data?.properties)
            this.#link.hear(() => this.#events.take(event, call))
          }
        } catch {
          // If its process has gone, the host says so.
        }
      }
    }
    const first = connect(hasMissedSome)
    void readOn(first)
    await first
  }

  async #lastMessages(sessionId: string, limit: number): Promise<z.infer<typeof messages>> {
    return messages.parse(await this.#server.call('GET', `${sessionPath(sessionId)}/message?limit=${limit}`))
  }

  async #catchUp(): Promise<void> {
    const { sessionId, authors } = this.memory
    if (sessionId === undefined) return
    const get = (path: string): Promise<unknown> => this.#server.call('GET', path)
    // Before the messages, which then hold the end of any turn that it says is over.
    const isBusy = (statuses.parse(await get('/session/status'))[sessionId]?.type ?? 'idle') !== 'idle'
    const all = await this.#lastMessages(sessionId, MESSAGES_READ_AGAIN)
    const requests = (await Promise.all(['/permission', '/question'].map(get))).flatMap((some) => list.parse(some))
    const calls = await Promise.all(requests.map((request) => callBehind(this.#server, request)))
    const isKnown = ({ info }: (typeof all)[number]): boolean => authors.some(([id]) => id === info.id)
    this.#link.hear(() => {
      const since = all.slice(Math.max(0, all.findIndex(isKnown)))
      const hasBegun = since.some((message) => !isKnown(message) && message.info['role'] === 'assistant')
      if (isBusy || (hasBegun && authors.length > 0)) this.#events.setBusy(true)
      for (const { info, parts } of since) {
        this.#events.takeMessage(info)
        for (const part of parts) this.#events.takePart(part)
      }
      this.#link.withdraws(({ id }) => !requests.some((request) => askOf(request)?.id === id))
      // One from an interrupted turn stays listed.
      if (isBusy) requests.forEach((request, index) => this.#events.takeAsk(request, calls[index]))
      this.#events.setBusy(isBusy)
    })
  }
}
