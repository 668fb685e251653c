import {
  isJSONRPCNotification,
  isJSONRPCRequest,
  isJSONRPCResponse,
  parseJSONRPCMessage,
  ProtocolErrorCode,
  type JSONRPCMessage,
  type Transport,
} from '@modelcontextprotocol/server'
import { CallsignError } from '../../src-shared/errors.ts'
import { parseJson } from '../../src-shared/json.ts'
import { MAX_MESSAGE_BYTES, TOO_LARGE_MESSAGE } from '../../src-shared/limits.ts'
import { LineReader } from '../../src-shared/node/line-reader.ts'

/** After the end of its input: time for calls to finish, and then for those that were given up to say so. */
const LAST_CALLS_MS = { finish: 1500, answer: 500 }

/**
 * MCP on stdio. The SDK's own transport passes over a malformed request in silence, closes on a large one, and drops
 * the calls under way when its input ends. This one answers them all.
 */
export class AnsweringTransport implements Transport {
  onmessage?: (message: JSONRPCMessage) => void
  onclose?: () => void
  readonly #ending = new AbortController()
  /** Fires when the input has ended and a call is still not done. */
  readonly ended = this.#ending.signal
  /** Each request's method, by its id. */
  readonly #unanswered = new Map<unknown, string>()
  readonly #onAnswered: (method: string) => void
  #hasInputEnded = false

  constructor(onAnswered: (method: string) => void) {
    this.#onAnswered = onAnswered
  }

  async start(): Promise<void> {
    const reader = new LineReader(MAX_MESSAGE_BYTES)
    process.stdin.on('data', (chunk: Buffer) => {
      for (const line of reader.read(chunk)) this.#receive(line)
    })
    process.stdin.once('close', () => this.#end(reader.held())).once('end', () => this.#end(reader.held()))
  }

  async send(message: JSONRPCMessage): Promise<void> {
    process.stdout.write(`${JSON.stringify(message)}\n`)
    if (isJSONRPCResponse(message)) {
      this.#onAnswered(this.#unanswered.get(message.id) ?? '')
      this.#unanswered.delete(message.id)
    }
    if (this.#hasInputEnded && this.#unanswered.size === 0) await this.close()
  }

  async close(): Promise<void> {
    process.stdout.write('', () => process.exit())
  }

  #receive(line: string | undefined): void {
    if (line === undefined) return this.#refuse(null, ProtocolErrorCode.InvalidRequest, TOO_LARGE_MESSAGE)
    if (line.trim() === '') return
    const json = parseJson(line.trim())
    if (json === undefined)
      return this.#refuse(null, ProtocolErrorCode.ParseError, 'A message must be one line of JSON.')
    let message: JSONRPCMessage
    try {
      message = parseJSONRPCMessage(json)
    } catch {
      const { id = null } = { ...json } as { id?: unknown }
      return this.#refuse(
        id,
        ProtocolErrorCode.InvalidRequest,
        'That is not a JSON-RPC 2.0 message. Batches are not taken.',
      )
    }
    if (isJSONRPCRequest(message)) this.#unanswered.set(message.id, message.method)
    if (isJSONRPCNotification(message) && message.method === 'notifications/cancelled')
      this.#unanswered.delete(message.params?.['requestId'])
    this.onmessage?.(message)
  }

  #refuse(id: unknown, code: number, message: string): void {
    process.stdout.write(`${JSON.stringify({ jsonrpc: '2.0', id, error: { code, message } })}\n`)
  }

  #end(lastLine: string): void {
    if (this.#hasInputEnded) return
    this.#receive(lastLine)
    this.#hasInputEnded = true
    if (this.#unanswered.size === 0) void this.close()
    const reason = new CallsignError(
      'NOT_RUNNING',
      "The server's input ended before this call did. What it had begun goes on.",
    )
    setTimeout(() => this.#ending.abort(reason), LAST_CALLS_MS.finish)
    setTimeout(() => void this.close(), LAST_CALLS_MS.finish + LAST_CALLS_MS.answer)
  }
}
