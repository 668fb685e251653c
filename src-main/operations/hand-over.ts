import { ownEnvironment } from '../system/environment.ts'
import type { Operation } from './operation.ts'

/** Answers at once. The client knows that the core has gone when its connection closes. */
export const handOver: Operation<'handOver', 'core'> = ({ core }) => {
  setImmediate(() => core.requestStop('leavePanes'))
  return { wasInApp: core.isInApp, env: ownEnvironment(process.env) }
}
