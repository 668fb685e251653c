import type { JSONRPCRequest } from '@modelcontextprotocol/server'
import { CoreClient } from '../../src-client/socket-client.ts'
import { toFailure } from '../../src-shared/errors.ts'
import { failedCall } from './calls.ts'
import { loadMcp } from './load.ts'

/** On a connection of its own, whose end is how the core learns that nobody waits any more. */
async function askCore(home: string, secret: string, request: JSONRPCRequest, signal: AbortSignal): Promise<unknown> {
  const client = await CoreClient.connect(home)
  const hangUp = (): void => client.close()
  signal.addEventListener('abort', hangUp)
  try {
    signal.throwIfAborted()
    return (await client.call('mcpRequest', { secret, request })).response
  } finally {
    hangUp()
  }
}

/**
 * The response of whichever core runs. An agent that got none as it started would do without the tools for good, so
 * with no core this build lists its own. It cannot check the secret then, and tells nothing that the manual does not.
 */
export async function relay(
  home: string,
  secret: string,
  request: JSONRPCRequest,
  signal: AbortSignal,
): Promise<unknown> {
  try {
    return await askCore(home, secret, request, signal)
  } catch (error) {
    const { code } = toFailure(error)
    if (signal.aborted || code === 'UNAUTHORIZED') throw error
    if (request.method === 'tools/call') return { jsonrpc: '2.0', id: request.id, result: failedCall(error) }
    if (code !== 'NOT_RUNNING') throw error
    const { answerRequest } = await loadMcp(home)
    return answerRequest(request, { place: () => ({ cwd: home, env: {} }), call: () => Promise.reject(error) })
  }
}
