import { z } from 'zod'
import { parseJson } from '../../../src-shared/json.ts'
import { LineReader } from '../../../src-shared/node/line-reader.ts'
import type { Environment } from '../../system/environment.ts'
import { newSecret } from '../../system/ids.ts'
import { MAX_LINE_BYTES } from '../logs/json-lines.ts'

/* `opencode serve`, for this user on this machine alone. */

export const SERVE = ['serve', '--hostname', '127.0.0.1', '--port', '0', '--mdns=false']

const refusal = z.object({ data: z.object({ message: z.string() }) })

export function newLogin(): Environment {
  return { OPENCODE_SERVER_USERNAME: 'callsign', OPENCODE_SERVER_PASSWORD: newSecret() }
}

export function addressIn(line: string): string | undefined {
  return /listening on (http:\/\/127\.0\.0\.1:\d+)/.exec(line)?.[1]
}

export function sessionPath(sessionId: string): string {
  return `/session/${encodeURIComponent(sessionId)}`
}

export class Server {
  readonly #address: string
  readonly #authorization: string
  readonly #signal: AbortSignal

  /** `env` is what it was started with. */
  constructor(address: string, env: Environment, signal: AbortSignal) {
    this.#address = address
    this.#authorization = `Basic ${btoa(`${env['OPENCODE_SERVER_USERNAME']}:${env['OPENCODE_SERVER_PASSWORD']}`)}`
    this.#signal = signal
  }

  async call(method: 'GET' | 'POST' | 'PATCH', path: string, body?: object): Promise<unknown> {
    return parseJson(await (await this.#fetch(method, path, body)).text())
  }

  /** Its first is `server.connected`. */
  async *events(): AsyncGenerator {
    const reader = new LineReader(MAX_LINE_BYTES)
    for await (const chunk of (await this.#fetch('GET', '/event')).body ?? []) {
      for (const line of reader.read(Buffer.from(chunk))) if (line?.startsWith('data:')) yield parseJson(line.slice(5))
    }
  }

  async #fetch(method: string, path: string, body?: object): Promise<Response> {
    const response = await fetch(this.#address + path, {
      method,
      headers: { authorization: this.#authorization, 'content-type': 'application/json' },
      body: body && JSON.stringify(body),
      signal: this.#signal,
    })
    if (response.ok) return response
    const why = refusal.safeParse(parseJson(await response.text())).data?.data.message ?? ''
    throw new Error(`Its server answered ${response.status}. ${why}`.trim())
  }
}
