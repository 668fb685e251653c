import type { CoreMessage } from './protocol.ts'

/** What the preload gives the page, as `window.callsign`. */
export interface DesktopBridge {
  connect(onMessage: (message: CoreMessage) => void, onClose: () => void): void
  /** A `ClientMessage` as JSON, so that the core checks it exactly as it does one from a socket. */
  send(json: string): void
  onCommand(listener: (commandId: string) => void): void
  openWindow(): void
}
