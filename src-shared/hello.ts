/** Raised only when clients of the version before would misread the core. An added field or operation does not. */
export const PROTOCOL_VERSION = 1

/**
 * A client's first message. It need not wait for the answer. A core from before there were versions refuses this by its
 * id, which no request has, and serves the rest.
 */
export const HELLO = { type: 'hello', id: -1, protocol: PROTOCOL_VERSION } as const
