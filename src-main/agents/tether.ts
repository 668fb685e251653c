import { spawn } from 'node:child_process'

/* Runs a server that would otherwise outlive a killed core. The end of stdin is how the core's death arrives here. */

const [file = '', ...args] = process.argv.slice(2)
const child = spawn(file, args, {
  stdio: ['ignore', 'inherit', 'inherit'],
  env: { ...process.env, ELECTRON_RUN_AS_NODE: undefined },
})
child.on('exit', (code) => process.exit(code ?? 1))
process.stdin
  .resume()
  .on('end', () => (process.platform === 'win32' ? child.kill() : process.kill(-process.pid, 'SIGKILL')))
