import { request, type IncomingMessage } from 'node:http'
import { createInterface } from 'node:readline'
import { text } from 'node:stream/consumers'
import { z } from 'zod'
import { parseJson } from '../../../src-shared/json.ts'
import { LineReader } from '../../../src-shared/node/line-reader.ts'
import type { Environment } from '../../system/environment.ts'
import { newSecret } from '../../system/ids.ts'
import { MAX_LINE_BYTES } from '../logs/json-lines.ts'
import { withCli } from '../run-cli.ts'
import type { OneShot } from '../titles.ts'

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

/** From `provider/model`. */
export function modelCalled(name: string = ''): { providerID: string; modelID: string } | undefined {
  const [, providerID, modelID = ''] = /^([^/]+)\/(.+)$/.exec(name) ?? []
  return providerID === undefined ? undefined : { providerID, modelID }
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

  async call(method: 'GET' | 'POST' | 'PATCH' | 'DELETE', path: string, body?: object): Promise<unknown> {
    return parseJson(await text(await this.#request(method, path, body)))
  }

  /** Its first is `server.connected`. */
  async *events(): AsyncGenerator {
    const reader = new LineReader(MAX_LINE_BYTES)
    for await (const chunk of await this.#request('GET', '/event')) {
      for (const line of reader.read(chunk as Buffer)) if (line?.startsWith('data:')) yield parseJson(line.slice(5))
    }
  }

  /** Not `fetch`, which gives up on a long turn, and keeps connections to a port that the next server takes too. */
  async #request(method: string, path: string, body?: object): Promise<IncomingMessage> {
    const headers = { authorization: this.#authorization, 'content-type': 'application/json' }
    const response = await new Promise<IncomingMessage>((resolve, reject) => {
      request(this.#address + path, { method, headers, agent: false, signal: this.#signal }, resolve)
        .on('error', (error) => reject(this.#signal.aborted ? this.#signal.reason : error))
        .end(body && JSON.stringify(body))
    })
    const { statusCode = 0 } = response
    if (statusCode < 300) return response
    const why = refusal.safeParse(parseJson(await text(response))).data?.data.message ?? ''
    throw new Error(`Its server answered ${statusCode}. ${why}`.trim())
  }
}

/** Runs one, with no plugins, for as long as `work` takes. */
export async function withServer<T>(run: OneShot, work: (server: Server) => Promise<T>): Promise<T> {
  const env = { ...run.env, ...newLogin() }
  const { value } = await withCli({ ...run, env }, [...SERVE, '--pure'], async ({ stdout }) => {
    for await (const line of createInterface(stdout)) {
      const address = addressIn(line)
      if (address !== undefined) return { value: await work(new Server(address, env, run.signal)) }
    }
    return undefined
  })
  return value
}
