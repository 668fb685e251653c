import { createRequire } from 'node:module'
import { desktopName, productName } from '../../package.json'
import type { Alert } from '../../src-shared/alerts.ts'
import type * as Library from './bus-library.ts'
import { ICONS } from './icons.ts'

export interface Note {
  title: string
  body: string
  silent: boolean
  onClick: () => void
  onFailure: (cause: unknown) => void
}

/** From the Desktop Notifications Specification. */
interface Server {
  Notify(...fields: unknown[]): Promise<number>
  CloseNotification(id: number): Promise<void>
}

const SERVICE = 'org.freedesktop.Notifications'
const NEW_NOTIFICATION = 0
const USUAL_TIMEOUT = -1
const ON_CLICK = ['default', 'Show']

const loadLibrary = (): typeof Library => createRequire(import.meta.url)('./bus.cjs') as typeof Library

/**
 * Linux notifications, sent without waiting. Electron's own wait for the desktop's answer on the thread that runs
 * every pane, which is 25 seconds when its server hangs.
 */
export class BusNotifier {
  readonly #shown = new Map<number, Note>()
  readonly #library: () => typeof Library
  #server: Promise<Server> | undefined

  constructor(library: () => typeof Library = loadLibrary) {
    this.#library = library
  }

  notify(note: Note): Alert {
    const shown = this.#show(note)
    shown.catch(note.onFailure)
    // One that failed, or that the user has dismissed, needs no closing.
    return { close: () => void shown.then((close) => close()).catch(() => undefined) }
  }

  async #show(note: Note): Promise<() => Promise<void>> {
    const server = await (this.#server ??= this.#connect().catch((error: unknown) => {
      this.#server = undefined
      throw error
    }))
    const { Variant } = this.#library()
    const hints = {
      'desktop-entry': new Variant('s', desktopName.replace(/\.desktop$/, '')),
      ...(note.silent
        ? { 'suppress-sound': new Variant('b', true) }
        : { 'sound-name': new Variant('s', 'message-new-instant') }),
    }
    const { title, body } = note
    const id = await server.Notify(
      productName,
      NEW_NOTIFICATION,
      ICONS.app,
      title,
      // A desktop reads the body as markup, and it can hold an agent's error.
      body.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;'),
      ON_CLICK,
      hints,
      USUAL_TIMEOUT,
    )
    this.#shown.set(id, note)
    return () => {
      this.#shown.delete(id)
      return server.CloseNotification(id)
    }
  }

  async #connect(): Promise<Server> {
    const bus = this.#library().sessionBus()
    // The calls that it cuts off report it.
    bus.connection.on('error', () => undefined)
    try {
      const server = await bus.getInterface<Server>(SERVICE, '/org/freedesktop/Notifications', SERVICE)
      // A click can be read together with the reply that gives its id, which must be noted first.
      server.on('ActionInvoked', (id: number) => setImmediate(() => this.#shown.get(id)?.onClick()))
      return server
    } catch (error) {
      bus.connection.end()
      throw error
    }
  }
}
