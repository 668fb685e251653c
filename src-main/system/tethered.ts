import { spawn, type ChildProcess, type ChildProcessWithoutNullStreams } from 'node:child_process'
import { endTree } from '../../src-shared/node/signals.ts'
import { BUNDLES } from './bundles.ts'
import type { Environment } from './environment.ts'
import { invocationFor } from './programs.ts'

/** In a group of its own, so that `endChild` reaches all that it starts. On Windows that would give it a console. */
export const AS_TREE = { detached: process.platform !== 'win32', windowsHide: true }

/** Starts a program that is ended, with all that it started, if the core is killed. One that `endsGently` gets a SIGTERM first. */
export function spawnTethered(
  file: string,
  args: string[],
  { cwd, env, endsGently }: { cwd?: string; env: Environment; endsGently?: boolean },
): ChildProcessWithoutNullStreams {
  const invocation = invocationFor(file, args, env)
  const mode = invocation.isVerbatim ? 'verbatim' : 'quoted'
  return spawn(
    process.execPath,
    [BUNDLES.tether, mode, endsGently ? 'gently' : 'at-once', invocation.file, ...invocation.args],
    {
      ...AS_TREE,
      cwd,
      env: { ...env, ELECTRON_RUN_AS_NODE: '1' },
      stdio: ['pipe', 'pipe', 'pipe', 'ipc'],
    },
  ) as ChildProcessWithoutNullStreams
}

export function endChild({ pid, exitCode, signalCode }: ChildProcess, signal: NodeJS.Signals): void {
  // A group's id stays taken while any of it runs, but Windows soon gives an ended process's id to another.
  const isLost = process.platform === 'win32' && (exitCode ?? signalCode) !== null
  if (pid !== undefined && !isLost) void endTree(pid, signal)
}
