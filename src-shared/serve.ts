import type { Failure } from './errors.ts'

/** What the command line gives the core's process when it starts it. */
export interface ServeOptions {
  port?: number
  detach?: boolean
}

/** How that start went. */
export interface StartReport {
  error?: Failure
}
