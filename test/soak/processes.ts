import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { readdirSync, readFileSync } from 'node:fs'
import { setTimeout as sleep } from 'node:timers/promises'
import { CORE, isRunning, type Sandbox } from '../support/sandbox.ts'

export async function killWhileStarting(box: Sandbox, afterMs: number) {
  const core = spawn(process.execPath, [CORE, '{"detach":true}'], {
    env: box.env,
    stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
  })
  const ended = once(core, 'exit')
  await sleep(afterMs)
  core.kill('SIGKILL')
  await ended
}

function read(pid: number, file: string) {
  try {
    return readFileSync(`/proc/${pid}/${file}`, 'utf8')
  } catch {
    return ''
  }
}

/** Those with the sandbox's HOME that are not the core, its host, or in the session of a pane that the core lists. */
export async function strayProcesses(box: Sandbox) {
  const [status, list] = await Promise.all([box.call('status', {}), box.list()]).catch(() => [])
  const known = [status?.pid, status?.host?.pid, ...(list?.panes.map(({ pid }) => pid) ?? [])]
  const sessionOf = (pid: number) => Number(read(pid, 'stat').split(') ')[1]?.split(' ')[3])
  return readdirSync('/proc')
    .map(Number)
    .filter((pid) => pid > 0 && read(pid, 'environ').split('\0').includes(`HOME=${box.home}`))
    .filter((pid) => isRunning(pid) && !known.includes(sessionOf(pid)))
    .map((pid) => `${pid} ${read(pid, 'cmdline').replaceAll('\0', ' ')}`)
}
