import type { Operation } from './operation.ts'

/** Answers at once. The client knows that the core has gone when its connection closes. */
export const stop: Operation<'stop', 'core'> = ({ core }) => {
  setImmediate(() => core.requestStop('endPanes'))
  return {}
}
