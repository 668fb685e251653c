import type { OneShot } from './naming.ts'
import { runCli } from './run-cli.ts'

/** Undefined if the program prints none. */
export async function versionOf(run: OneShot): Promise<string | undefined> {
  return /\d+\.\d+\.\d+/.exec(await runCli(run, ['--version']))?.[0]
}

export function isOlder(version: string, than: string): boolean {
  return version.localeCompare(than, 'en', { numeric: true }) < 0
}
