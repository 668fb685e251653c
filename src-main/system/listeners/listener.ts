/** A TCP socket that is listening. */
export interface ListeningSocket {
  /** The same for as long as it is open. */
  key: string
  port: number
}

/** The process that holds a socket. */
export interface Holder {
  /** Of its program, with no folder. */
  name: string
  /** Its own id, and then its ancestors'. */
  lineage: number[]
  /** The pane that it was started in, for one whose parent has exited. */
  paneId?: string
}

export type Listener = ListeningSocket & Holder

/** One system's way to tell. Sockets are cheap to list, and their holders dear. */
export interface SocketSource<Socket extends ListeningSocket = ListeningSocket> {
  /** The least time between two looks, by what one costs. */
  gapMs: number
  sockets(): Promise<Socket[]>
  /** By key. One that cannot be found is left out. */
  holdersOf(sockets: Socket[]): Promise<Map<string, Holder>>
}
