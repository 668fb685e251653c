import { stat } from 'node:fs/promises'
import type { OneShot } from './naming.ts'
import { runCli } from './run-cli.ts'

/** Well within what the shim waits for the core. */
const HELP_LIMIT_MS = 5000

const accepted = new Set<string>()

/** Whether a CLI's help lists these flags. For a launch that cannot be made again if it rejects one. */
export async function knowsFlags(run: Omit<OneShot, 'signal'>, flags: string[]): Promise<boolean> {
  if (flags.length === 0) return true
  const key = JSON.stringify([run.file, (await stat(run.file).catch(() => undefined))?.mtimeMs, flags])
  if (accepted.has(key)) return true
  const signal = AbortSignal.timeout(HELP_LIMIT_MS)
  const words = (await runCli({ ...run, signal }, ['--help']).catch(() => '')).split(/[^\w-]+/)
  // A slow wrapper says nothing of the CLI's age, and most are recent.
  if (signal.aborted || flags.every((flag) => words.includes(flag))) accepted.add(key)
  return accepted.has(key)
}
