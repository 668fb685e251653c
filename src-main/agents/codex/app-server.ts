import { createInterface } from 'node:readline'
import { z } from 'zod'
import { version } from '../../../package.json'
import { parseJson } from '../../../src-shared/json.ts'
import { pickFlags } from '../flags.ts'
import { withCli } from '../run-cli.ts'
import type { OneShot } from '../titles.ts'
import { flagRules } from './flags.ts'

export const CONFIG_FLAGS = ['-c', '--config']

type Call = (method: string, params: object) => Promise<unknown>

const reply = z.object({
  id: z.number(),
  method: z.never().optional(),
  result: z.unknown().optional(),
  error: z.object({ message: z.string() }).optional(),
})

/** Runs `codex app-server` for as long as `work` takes, which makes one call at a time. */
export async function withAppServer<T>(run: OneShot, work: (call: Call) => Promise<T>): Promise<T> {
  const args = ['app-server', ...pickFlags(run.args, flagRules, CONFIG_FLAGS)]
  const { value } = await withCli(run, args, (server) => {
    const lines = createInterface(server.stdout)
    const send = (message: object): unknown => server.stdin.write(`${JSON.stringify(message)}\n`)
    let lastId = 0
    const call: Call = (method, params) =>
      new Promise((resolve, reject) => {
        const id = ++lastId
        lines.removeAllListeners('line').on('line', (line) => {
          const { data } = reply.safeParse(parseJson(line))
          if (data?.id === id) return data.error ? reject(new Error(data.error.message)) : resolve(data.result)
        })
        send({ id, method, params })
      })
    const talk = async (): Promise<{ value: T }> => {
      await call('initialize', { clientInfo: { name: 'callsign', version }, capabilities: { experimentalApi: true } })
      send({ method: 'initialized' })
      return { value: await work(call) }
    }
    return Promise.race([talk(), new Promise<undefined>((ended) => lines.once('close', () => ended(undefined)))])
  })
  return value
}
