import type { Duplex } from 'node:stream'
import { CallsignError, toFailure } from '../../src-shared/errors.ts'
import type { Host, View } from '../host.ts'
import { Journal } from './journal.ts'
import { PLAIN_CALLS, readLines, sendLine, type Calls, type ToCore, type ToHost } from './wire.ts'

/** With this much unread, a core has stalled, and events wait in the journals, which are bounded. */
const MAX_UNSENT_BYTES = 1024 * 1024

/** The core is told of a flood's progress this often. Each word of it would wake the core, which keys must also cross. */
const BETWEEN_DRAWN_MS = 16

/** Offers a host to one core after another, and records what each has yet to account for. */
export class HostServer {
  readonly #host: Host
  readonly #journals = new Map<string, Journal>()
  #core: CoreLine | undefined

  constructor(host: Host) {
    this.#host = host
  }

  /** Resolves once that core has gone, and all that it had sent has been taken. Only then may the next be served. */
  async serve(stream: Duplex): Promise<void> {
    const core = (this.#core = new CoreLine(stream, this.#journals))
    const calls = this.#callsFor(core)
    readLines(stream, (message) => void core.answer(calls, message as ToHost))
    if (!stream.closed) await new Promise((resolve) => stream.once('close', resolve))
    this.#core = undefined
    for (const view of core.views.values()) view.detach()
  }

  #callsFor(core: CoreLine): Calls {
    const [host, journals, { views }] = [this.#host, this.#journals, core]
    const plain = PLAIN_CALLS.map((name) => [
      name,
      (...args: unknown[]): unknown => Reflect.apply(host[name], host, args),
    ])
    return {
      ...(Object.fromEntries(plain) as Pick<Host, (typeof PLAIN_CALLS)[number]>),
      list: async () =>
        (await host.list()).map((held) => {
          const journal = journals.get(held.id)
          const missed = core.follows(held.id) ? [] : (journal?.after(0) ?? [])
          return { ...held, missed: missed.map(({ at, event }) => ({ at, event })), lastEvent: journal?.last ?? 0 }
        }),
      open: (id, size) => {
        if (journals.has(id)) return
        const journal = new Journal()
        journals.set(id, journal)
        host.open(id, size)
        host.subscribe(id, (event) => {
          journal.add(event)
          if (event.type === 'drawn') this.#core?.noteDrawingOn(id)
          else this.#core?.noteEventOn(id)
        })
      },
      close(id) {
        journals.delete(id)
        core.unfollow(id)
        host.close(id)
      },
      follow: (id, lastEvent) => core.follow(id, lastEvent),
      keep(id, note, lastEvent) {
        journals.get(id)?.forgetUpTo(lastEvent)
        return host.keep(id, note)
      },
      spawn(id, command, note) {
        // What the last process did is no news of this one.
        journals.get(id)?.forgetUpTo(core.lastSentOf(id))
        return host.spawn(id, command, note)
      },
      attach: (id, view) =>
        void views.set(
          view,
          host.attach(id, (event) => core.send({ view, event })),
        ),
      drawn: (view, length) => views.get(view)?.drawn(length),
      fit: (view, size) => views.get(view)?.fit(size),
      detach(view) {
        views.get(view)?.detach()
        views.delete(view)
      },
    }
  }
}

/** One core's connection. */
class CoreLine {
  readonly views = new Map<number, View>()
  readonly #stream: Duplex
  readonly #journals: ReadonlyMap<string, Journal>
  /** By each terminal that it follows. */
  readonly #lastSent = new Map<string, number>()
  readonly #behind = new Set<string>()
  #afterDrawing: NodeJS.Timeout | undefined

  constructor(stream: Duplex, journals: ReadonlyMap<string, Journal>) {
    this.#stream = stream.on('drain', () => this.#catchUp())
    this.#journals = journals
  }

  async answer(calls: Calls, { id, call, args }: ToHost): Promise<void> {
    let answer: Omit<ToCore & { id: number }, 'id'>
    try {
      if (!Object.hasOwn(calls, call))
        throw new CallsignError('UNSUPPORTED_PROTOCOL', `The host has no call "${call}".`)
      // JSON has made a null of each argument that was left out.
      const given = args.map((arg) => arg ?? undefined)
      answer = { result: await (calls[call] as (...all: unknown[]) => unknown)(...given) }
    } catch (error) {
      answer = { error: toFailure(error) }
    }
    if (id === undefined) return
    this.#catchUp()
    this.send({ id, ...answer })
  }

  send(message: ToCore): void {
    sendLine(this.#stream, message)
  }

  follows(id: string): boolean {
    return this.#lastSent.has(id)
  }

  lastSentOf(id: string): number {
    return this.#lastSent.get(id) ?? 0
  }

  follow(id: string, lastEvent: number): void {
    this.#lastSent.set(id, lastEvent)
    this.noteEventOn(id)
  }

  unfollow(id: string): void {
    this.#lastSent.delete(id)
    this.#behind.delete(id)
  }

  noteEventOn(id: string): void {
    if (!this.follows(id)) return
    this.#behind.add(id)
    this.#catchUpUnlessStalled()
  }

  /** The first goes at once. Those that follow wait a moment, or until any other event or answer goes. */
  noteDrawingOn(id: string): void {
    if (!this.follows(id)) return
    this.#behind.add(id)
    if (!this.#afterDrawing) this.#sendDrawing()
  }

  #sendDrawing(): void {
    const isSent = this.#behind.size > 0 && this.#catchUpUnlessStalled()
    this.#afterDrawing = isSent ? setTimeout(() => this.#sendDrawing(), BETWEEN_DRAWN_MS) : undefined
  }

  #catchUpUnlessStalled(): boolean {
    const isReading = this.#stream.writableLength < MAX_UNSENT_BYTES
    if (isReading) this.#catchUp()
    return isReading
  }

  #catchUp(): void {
    for (const terminal of this.#behind) {
      this.#behind.delete(terminal)
      for (const { number, event } of this.#journals.get(terminal)?.after(this.lastSentOf(terminal)) ?? []) {
        this.#lastSent.set(terminal, number)
        this.send({ terminal, number, event })
      }
    }
  }
}
