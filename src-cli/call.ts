import { version } from '../package.json'
import { resolveHome } from '../src-client/address.ts'
import { CoreClient } from '../src-client/socket-client.ts'
import type { InputOf, OperationName, OutputOf } from '../src-shared/contract/operations.ts'
import { CallsignError, toFailure, type ErrorCode } from '../src-shared/errors.ts'
import type { Status } from '../src-shared/model.ts'
import { isOlder } from '../src-shared/version-order.ts'

/** How a core refuses an operation, or an input, that it does not know. */
const NOT_UNDERSTOOD: ErrorCode[] = ['INVALID_MESSAGE', 'INVALID_INPUT']

function remedyFor(core: Status): string {
  if (isOlder(version, core.version)) return `Use the \`callsign\` command of ${core.version}.`
  return (core.host ?? core.hostPending)
    ? 'Run `callsign restart`, which leaves your agents running.'
    : 'Your agents are still running. Once they are done, run `callsign stop` and start Callsign again.'
}

/** The core is asked for its version only after such a refusal, so that a call which works costs nothing more. */
async function explained(error: unknown, client: CoreClient): Promise<unknown> {
  const failure = toFailure(error)
  if (!NOT_UNDERSTOOD.includes(failure.code)) return error
  const core = await client.call('status', {}).catch(() => undefined)
  if (!core || core.version === version) return error
  const message = [
    failure.message,
    `This command is Callsign ${version}, and the running core is ${core.version}, which may not know this request.`,
    remedyFor(core),
  ].join('\n')
  return CallsignError.from({ ...failure, message })
}

export interface CallOptions {
  overMcp?: boolean
  /** Gives up the call, and with it any waiting that the core is doing for it. */
  signal?: AbortSignal
}

/** Runs one operation on the core of this data folder. */
export async function call<N extends OperationName>(
  op: N,
  input: InputOf<N>,
  { overMcp, signal }: CallOptions = {},
): Promise<OutputOf<N>> {
  const client = await CoreClient.connect(resolveHome())
  const hangUp = (): void => client.close()
  signal?.addEventListener('abort', hangUp)
  try {
    signal?.throwIfAborted()
    return await client.call(op, input, { caller: process.env['CALLSIGN_PANE'], overMcp })
  } catch (error) {
    throw signal?.aborted ? signal.reason : await explained(error, client)
  } finally {
    signal?.removeEventListener('abort', hangUp)
    hangUp()
  }
}

/** Undefined when no core is running, or it went before it answered. */
export async function callIfRunning<N extends OperationName>(
  op: N,
  input: InputOf<N>,
): Promise<OutputOf<N> | undefined> {
  return call(op, input).catch((error: unknown) => {
    if (toFailure(error).code !== 'NOT_RUNNING') throw error
    return undefined
  })
}
