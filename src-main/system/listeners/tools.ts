import { execFile } from 'node:child_process'
import { systemProgram, type Invocation, type Platform, type Variables } from '../../../src-shared/node/platform.ts'
import type { Holder, ListeningSocket, SocketSource } from './listener.ts'

/* macOS and Windows, by the tools that they come with. */

const TOOL_LIMIT_MS = 10_000
/** Each look starts a process. */
const GAP_MS = 3000
const WINDOWS_PROCESSES = `Get-CimInstance Win32_Process | ForEach-Object { '{0} {1} {2}' -f $_.ProcessId, $_.ParentProcessId, $_.Name }`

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

/** `table` has a process on each line: its id, its parent's, and its program. */
export function holdersIn(table: string, sockets: HeldSocket[]): Map<string, Holder> {
  const rows = [...table.matchAll(/^ *(\d+) +(\d+) +(?:.*\/)?(.+?)\r?$/gm)]
  const processes = new Map(rows.map(([, pid, parent, name = '']) => [Number(pid), { parent: Number(parent), name }]))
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

function outputOf({ file, args }: Invocation): Promise<string> {
  return new Promise((resolve, reject) => {
    execFile(file, args, { timeout: TOOL_LIMIT_MS, maxBuffer: Infinity, windowsHide: true }, (error, stdout) =>
      // lsof exits with 1 when it finds nothing.
      error && error.code !== 1 ? reject(error) : resolve(stdout),
    )
  })
}

export function toolsOn(platform: Platform, env: Variables): SocketSource<HeldSocket> {
  const [sockets, processes, socketsIn] =
    platform === 'win32'
      ? [
          { file: systemProgram('netstat.exe', env), args: ['-ano'] },
          {
            file: systemProgram('WindowsPowerShell\\v1.0\\powershell.exe', env),
            args: ['-NoProfile', '-NonInteractive', '-Command', WINDOWS_PROCESSES],
          },
          socketsInNetstat,
        ]
      : [
          { file: '/usr/sbin/lsof', args: ['-w', '-nP', '-iTCP', '-sTCP:LISTEN', '-Fpn'] },
          { file: '/bin/ps', args: ['-A', '-ww', '-o', 'pid=', '-o', 'ppid=', '-o', 'comm='] },
          socketsInLsof,
        ]
  return {
    gapMs: GAP_MS,
    sockets: async () => socketsIn(await outputOf(sockets)),
    holdersOf: async (wanted) => holdersIn(await outputOf(processes), wanted),
  }
}
