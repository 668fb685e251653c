import { resolveHome } from '../../../src-client/address.ts'
import { CoreClient } from '../../../src-client/socket-client.ts'
import type { Rename } from '../../../src-shared/contract/operations.ts'

/** Names one start of one agent, so that a report cannot land on a later process in the same pane. */
export const LAUNCH_VARIABLE = 'CALLSIGN_LAUNCH'

export interface Reporter {
  report(payload: unknown): Promise<{ title?: string }>
  nextRename(): Promise<Rename>
  close(): void
}

/** For code that runs inside an agent or as its hook. */
export async function connectReporter(): Promise<Reporter> {
  const launch = process.env[LAUNCH_VARIABLE] ?? ''
  const client = await CoreClient.connect(resolveHome())
  return {
    report: (payload) => client.call('report', { launch, payload }),
    nextRename: () => client.call('nextRename', { launch }),
    close: () => client.close(),
  }
}
