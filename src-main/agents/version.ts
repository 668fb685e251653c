import { runCli } from './run-cli.ts'
import type { OneShot } from './titles.ts'

export function versionIn(printed: string): string | undefined {
  return /\d+\.\d+\.\d+/.exec(printed)?.[0]
}

/** Undefined if the program prints none. */
export async function versionOf(run: OneShot): Promise<string | undefined> {
  return versionIn(await runCli(run, ['--version']))
}
