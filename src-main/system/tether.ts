import { spawn } from 'node:child_process'
import { endTree } from '../../src-shared/node/signals.ts'

/* Runs a program that would otherwise outlive a killed core. The core's death arrives here as the end of the IPC channel. */

/** How long a program has to clear up after a SIGTERM. */
const GRACE_MS = 500

const [mode, ending, file = '', ...args] = process.argv.slice(2)
const env = { ...process.env, ELECTRON_RUN_AS_NODE: undefined }
const child = spawn(file, args, {
  stdio: 'inherit',
  env,
  windowsHide: true,
  windowsVerbatimArguments: mode === 'verbatim',
})
child.on('exit', (code) => process.exit(code ?? 1))

function endAll(signal: NodeJS.Signals): void {
  // On Windows the program that ends a tree would be a part of this one's.
  const root = process.platform === 'win32' ? child.pid : process.pid
  if (root !== undefined) void endTree(root, signal)
}

if (ending === 'gently') {
  process.on('SIGTERM', () => {
    child.removeAllListeners('exit').on('exit', () => endAll('SIGKILL'))
    setTimeout(() => endAll('SIGKILL'), GRACE_MS)
  })
}
const letGo = (): void => endAll(ending === 'gently' ? 'SIGTERM' : 'SIGKILL')
process.on('disconnect', letGo)
if (!process.connected) letGo()
