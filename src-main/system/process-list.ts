import { execFile } from 'node:child_process'
import { systemProgram, type Invocation, type Platform, type Variables } from '../../src-shared/node/platform.ts'

const TOOL_LIMIT_MS = 10_000
const WINDOWS_PROCESSES = `Get-CimInstance Win32_Process | ForEach-Object { '{0} {1} {2} {3}' -f $_.ProcessId, $_.ParentProcessId, ($_.WorkingSetSize -shr 10), $_.Name }`

export interface SystemProcess {
  pid: number
  parent: number
  /** In memory now, with the whole of what it shares with others. */
  residentBytes: number
  /** Of its program, with no folder. */
  name: string
}

/** `table` has a process on each line: its id, its parent's, its resident KiB, and its program. */
export function processesIn(table: string): SystemProcess[] {
  const rows = table.matchAll(/^ *(\d+) +(\d+) +(\d+) +(?:.*\/)?(.+?)\r?$/gm)
  return [...rows].map(([, pid, parent, resident, name = '']) => ({
    pid: Number(pid),
    parent: Number(parent),
    residentBytes: Number(resident) * 1024,
    name,
  }))
}

export function outputOfTool({ file, args }: Invocation): Promise<string> {
  return new Promise((resolve, reject) => {
    execFile(file, args, { timeout: TOOL_LIMIT_MS, maxBuffer: Infinity, windowsHide: true }, (error, stdout) =>
      // lsof exits with 1 when it finds nothing.
      error && error.code !== 1 ? reject(error) : resolve(stdout),
    )
  })
}

/** Every process, by the tool that the system comes with. */
export async function systemProcesses(platform: Platform, env: Variables): Promise<SystemProcess[]> {
  const tool =
    platform === 'win32'
      ? {
          file: systemProgram('WindowsPowerShell\\v1.0\\powershell.exe', env),
          args: ['-NoProfile', '-NonInteractive', '-Command', WINDOWS_PROCESSES],
        }
      : {
          file: platform === 'darwin' ? '/bin/ps' : 'ps',
          args: ['-A', '-ww', ...['pid', 'ppid', 'rss', 'comm'].flatMap((column) => ['-o', `${column}=`])],
        }
  return processesIn(await outputOfTool(tool))
}
