import { spawn } from 'node:child_process'

/* Runs a CLI that would otherwise outlive a killed core. The core's death arrives here as the end of the IPC channel. */

const [file = '', ...args] = process.argv.slice(2)
const env = { ...process.env, ELECTRON_RUN_AS_NODE: undefined }
const child = spawn(file, args, { stdio: 'inherit', env, windowsHide: true })
child.on('exit', (code) => process.exit(code ?? 1))

function endAll(): void {
  if (process.platform === 'win32') child.kill()
  else process.kill(-process.pid, 'SIGKILL')
}
process.on('disconnect', endAll)
if (!process.connected) endAll()
