import { spawnSync } from 'node:child_process'
import { join } from 'node:path'
import { electronBinaryIn } from '../src-cli/electron-binary.ts'
import { fetchElectron } from './fetch-electron.ts'

const root = join(import.meta.dirname, '..')
const args = process.argv.slice(2)

if (args.length === 0) fetchElectron()
if (args.length === 0 && !electronBinaryIn(root)) {
  console.error('Electron could not be downloaded (`npx install-electron` says why), so Callsign opens in a browser.')
  args.push('--browser')
}
const { status } = spawnSync(process.execPath, [join(root, 'bin', 'callsign.js'), ...args], { stdio: 'inherit' })
process.exitCode = status ?? 1
