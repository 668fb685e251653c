import { systemProgram, type Platform, type Variables } from '../../../src-shared/node/platform.ts'
import { outputOfTool, systemProcesses, type SystemProcess } from '../process-list.ts'
import type { Holder, ListeningSocket, SocketSource } from './listener.ts'

/* macOS and Windows, by the tools that they come with. */

/** Each look starts a process. */
const GAP_MS = 3000

interface HeldSocket extends ListeningSocket {
  pid: number
}

const heldSocket = (pid: number, port: number): HeldSocket => ({ key: `${pid} ${port}`, pid, port })

/** From `lsof -Fpn`: a `p` line for each process, and then an `n` line with the address of each of its sockets. */
export function socketsInLsof(output: string): HeldSocket[] {
  return output.split(/^p/m).flatMap((set) => {
    return [...set.matchAll(/^n.*:(\d+)$/gm)].map(([, port]) => heldSocket(Number.parseInt(set), Number(port)))
  })
}

/** From `netstat -ano`. The state is in the user's language, so a listener is told by having no peer. */
export function socketsInNetstat(output: string): HeldSocket[] {
  const rows = output.matchAll(/^ *TCP +\S+:(\d+) +(?:0\.0\.0\.0|\[::\]):0 .* (\d+) *\r?$/gm)
  return [...rows].map(([, port, pid]) => heldSocket(Number(pid), Number(port)))
}

export function holdersIn(all: SystemProcess[], sockets: HeldSocket[]): Map<string, Holder> {
  const processes = new Map(all.map((one) => [one.pid, one]))
  const holders = new Map<string, Holder>()
  for (const { key, pid } of sockets) {
    const lineage: number[] = []
    // On Windows a parent's id may have passed to one of its own descendants.
    for (let next = pid; next > 1 && !lineage.includes(next); next = processes.get(next)?.parent ?? 0)
      lineage.push(next)
    holders.set(key, { name: processes.get(pid)?.name ?? '', lineage })
  }
  return holders
}

export function toolsOn(platform: Platform, env: Variables): SocketSource<HeldSocket> {
  const [sockets, socketsIn] =
    platform === 'win32'
      ? [{ file: systemProgram('netstat.exe', env), args: ['-ano'] }, socketsInNetstat]
      : [{ file: '/usr/sbin/lsof', args: ['-w', '-nP', '-iTCP', '-sTCP:LISTEN', '-Fpn'] }, socketsInLsof]
  return {
    gapMs: GAP_MS,
    sockets: async () => socketsIn(await outputOfTool(sockets)),
    holdersOf: async (wanted) => holdersIn(await systemProcesses(platform, env), wanted),
  }
}
