import { readdirSync, readFileSync } from 'node:fs'
import { setTimeout as sleep } from 'node:timers/promises'
import { Sandbox } from '../support/sandbox.ts'

export const MB = 1e6
export const FRAME_MS = 1000 / 60

/** One line of the report. A row with no target is there to be read beside the others. */
export interface Row {
  work: string
  callsign: string
  against?: string
  ratio?: number
  target?: string
  isMet?: boolean
}

export const ms = (value: number) => `${value.toFixed(value < 20 ? 2 : 0)} ms`
export const mb = (bytes: number) => `${(bytes / MB).toFixed(1)} MB`

export function percentile(values: number[], share: number) {
  return values.toSorted((a, b) => a - b)[Math.min(values.length - 1, Math.floor(values.length * share))]!
}
export const median = (values: number[]) => percentile(values, 0.5)

export function compared(work: string, own: number, label: string, other: number, most?: number, show = ms): Row {
  const ratio = own / other
  const goal = most === undefined ? {} : { target: `≤ ${most}×`, isMet: ratio <= most }
  return { work, callsign: show(own), against: `${label}: ${show(other)}`, ratio, ...goal }
}

export async function timed(work: () => unknown) {
  const began = performance.now()
  await work()
  return performance.now() - began
}

/** Takes turns, so that a slow spell of the machine falls on all alike. Gives each contender's samples. */
export async function inTurns<K extends string>(
  rounds: number,
  contenders: Record<K, () => Promise<number | number[]>>,
) {
  const names = Object.keys(contenders) as K[]
  const samples = Object.fromEntries(names.map((name) => [name, [] as number[]])) as Record<K, number[]>
  for (let round = 0; round < rounds; round++) {
    for (const name of round % 2 ? names.toReversed() : names) samples[name].push(...[await contenders[name]()].flat())
  }
  return samples
}

export async function until(isDone: () => unknown, everyMs = 20) {
  const deadline = performance.now() + 600_000
  while (!(await isDone())) {
    if (performance.now() > deadline) throw new Error(`Gave up waiting for ${String(isDone)}`)
    await sleep(everyMs)
  }
}

export function procField(pid: number, file: string, field: string) {
  return Number(new RegExp(`^${field}:\\s*(\\d+)`, 'm').exec(readFileSync(`/proc/${pid}/${file}`, 'utf8'))![1])
}

export const sumOver = (pids: number[], measure: (pid: number) => number) =>
  pids.reduce((sum, pid) => sum + measure(pid), 0)
export const residentBytes = (...pids: number[]) => sumOver(pids, (pid) => procField(pid, 'status', 'VmRSS') * 1024)
export const descriptors = (...pids: number[]) => sumOver(pids, (pid) => readdirSync(`/proc/${pid}/fd`).length)

export const ofThreads = (pid: number, file: string) =>
  readdirSync(`/proc/${pid}/task`).map((task) => readFileSync(`/proc/${pid}/task/${task}/${file}`, 'utf8').trim())

export function withDescendants(pid: number): number[] {
  const children = ofThreads(pid, 'children').join(' ').split(' ').filter(Boolean)
  return [pid, ...children.map(Number).flatMap(withDescendants)]
}

export const proportionalBytes = (pids: number[]) =>
  sumOver(pids, (pid) => procField(pid, 'smaps_rollup', 'Pss') * 1024)

/** Of all its threads. */
export function cpuMs(pid: number) {
  const nanoseconds = (task: string) => Number.parseInt(readFileSync(`/proc/${pid}/task/${task}/schedstat`, 'utf8'))
  return readdirSync(`/proc/${pid}/task`).reduce((sum, task) => sum + nanoseconds(task), 0) / 1e6
}

/** Changes whenever it starts a process: by its children now, or by the page faults of those that have ended. */
export function childrenMark(pid: number) {
  const endedFaults = readFileSync(`/proc/${pid}/stat`, 'utf8').split(') ')[1]!.split(' ')[8]
  return `${endedFaults} ${readFileSync(`/proc/${pid}/task/${pid}/children`, 'utf8')}`
}

export class BenchBox extends Sandbox {
  /** A core with no window. */
  async start(env?: Record<string, string>) {
    await this.serve(env)
    return this.core()
  }

  /** A connection to the core that is running, once that has finished starting. `pids` has its host's too. */
  async core() {
    const client = await this.connect()
    const { pid, host } = await client.call('status', {})
    await client.call('launchOptions', {})
    await until(async () => !(await client.call('history', { limit: 1 })).indexing, 100)
    return { pid, pids: host ? [pid, host.pid] : [pid], client }
  }

  async [Symbol.asyncDispose]() {
    const faults = this.log()
    await this.dispose()
    if (faults) console.error(faults)
  }
}

export type Core = Awaited<ReturnType<BenchBox['start']>>
