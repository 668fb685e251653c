import type { Announced } from '../../../agents/answers.ts'
import { Couriers, PLUGIN } from './couriers.ts'

/** Those that were settled with no dialog, as by a hook of the user's, stay until the turn ends. */
const MAX_KEPT = 64

/** The requests of one agent that may still be open, and what waits to answer each. */
export class Announcements {
  readonly couriers = new Couriers()
  #all: Announced[]

  constructor(memory: Announced[] = []) {
    this.#all = memory
  }

  get all(): Announced[] {
    return this.#all
  }

  replaceAll(all: Announced[]): void {
    this.#all = all.slice(-MAX_KEPT)
    this.couriers.letHooksGo(this.#held)
  }

  /** A crash of the core may repeat a report. */
  add(request: Announced): void {
    if (!this.#all.some(({ key }) => key === request.key)) this.replaceAll([...this.#all, request])
  }

  /** A plugin says for itself when one is over. */
  drop(isOver: (request: Announced) => boolean): void {
    this.replaceAll(this.#all.filter((request) => request.courier === 'plugin' || !isOver(request)))
  }

  /** Their dialogs can still be answered by keys. */
  letHooksGo(): void {
    this.replaceAll(this.#all.map((one) => (one.courier === 'hook' ? { ...one, courier: undefined } : one)))
  }

  get hasHooks(): boolean {
    return this.#held.length > 0
  }

  /** For a hook with its request's key, or else the plugin. A nested run's request was never taken, so its hook goes at once. */
  async nextReply(key: string | undefined, signal: AbortSignal): Promise<unknown> {
    return key === undefined || this.#held.includes(key) ? this.couriers.wait(key ?? PLUGIN, signal) : undefined
  }

  get #held(): string[] {
    return this.#all.flatMap(({ key, courier }) => (courier === 'hook' ? key : []))
  }
}
