import { spawnSync } from 'node:child_process'
import { join } from 'node:path'

const root = join(import.meta.dirname, '..')
const args = process.argv.slice(2)

/** A download that makes no progress must not keep the app from opening. */
const FETCH_LIMIT_MS = 10 * 60 * 1000

/** Electron's installer returns at once when the binary is already there. */
function fetchElectron(): boolean {
  const installer = join(root, 'node_modules', 'electron', 'install.js')
  const { status } = spawnSync(process.execPath, [installer], {
    stdio: ['ignore', 'inherit', 'ignore'],
    timeout: FETCH_LIMIT_MS,
  })
  return status === 0
}

if (args.length === 0 && !fetchElectron()) {
  console.error('Electron could not be downloaded (`npx install-electron` says why), so Callsign opens in a browser.')
  args.push('--browser')
}
const { status } = spawnSync(process.execPath, [join(root, 'bin', 'callsign.js'), ...args], { stdio: 'inherit' })
process.exitCode = status ?? 1
