import { spawnSync } from 'node:child_process'
import { join } from 'node:path'

/** A download that makes no progress must not hold up what waits for it. */
const FETCH_LIMIT_MS = 10 * 60 * 1000

/** Runs Electron's own installer, which returns at once when the pinned version is already there. */
export function fetchElectron(): void {
  const installer = join(import.meta.dirname, '..', 'node_modules', 'electron', 'install.js')
  spawnSync(process.execPath, [installer], { stdio: ['ignore', 'inherit', 'ignore'], timeout: FETCH_LIMIT_MS })
}
