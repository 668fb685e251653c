import type { Holder, Listener, SocketSource } from './listener.ts'
import { PROC } from './proc.ts'
import { toolsOn } from './tools.ts'

export const SYSTEM_SOCKETS: SocketSource = process.platform === 'linux' ? PROC : toolsOn(process.platform, process.env)

/** Who listens on this machine. A socket's holder is looked for once, when it is first seen. */
export class Listeners {
  readonly #source: SocketSource
  #holders = new Map<string, Holder | undefined>()

  constructor(source: SocketSource) {
    this.#source = source
  }

  async list(): Promise<Listener[]> {
    const sockets = await this.#source.sockets()
    const unseen = sockets.filter(({ key }) => !this.#holders.has(key))
    const found = unseen.length > 0 ? await this.#source.holdersOf(unseen) : undefined
    this.#holders = new Map(sockets.map(({ key }) => [key, this.#holders.get(key) ?? found?.get(key)]))
    return sockets.flatMap(({ key, port }) => {
      const holder = this.#holders.get(key)
      return holder ? { key, port, ...holder } : []
    })
  }
}
