import type { CoreMessage } from '../../src-shared/protocol.ts'
import { desktop } from '../platform.ts'

export interface TransportListener {
  /** The transport takes messages from now on. */
  onOpen(send: (json: string) => void): void
  onMessage(message: CoreMessage): void
  onClose(): void
}

/** Electron's IPC in the desktop app, and a WebSocket in a browser. */
export function openTransport(listener: TransportListener): void {
  if (desktop) {
    const bridge = desktop
    bridge.connect(
      (message) => listener.onMessage(message),
      () => listener.onClose(),
    )
    listener.onOpen((json) => bridge.send(json))
    return
  }
  const socket = new WebSocket(`ws://${location.host}/${location.search}`)
  socket.addEventListener('open', () => listener.onOpen((json) => socket.send(json)))
  socket.addEventListener('message', ({ data }: MessageEvent<string>) =>
    listener.onMessage(JSON.parse(data) as CoreMessage),
  )
  socket.addEventListener('close', () => listener.onClose())
}
