import { spawnSync } from 'node:child_process'

/* Runs a command in a network namespace that has only loopback, where the machine allows one. */

const [command = '', ...args] = process.argv.slice(2)
const asRoot = process.getuid?.() === 0 ? [] : ['--map-root-user']
const isolate = [...asRoot, '--net', 'sh', '-c', 'ip link set lo up && exec "$@"', 'sh']

const canIsolate = spawnSync('unshare', [...isolate, 'true']).status === 0
if (!canIsolate)
  console.error('No network namespace is available here, so only their settings keep the agents offline.')
const { status } = canIsolate
  ? spawnSync('unshare', [...isolate, command, ...args], { stdio: 'inherit' })
  : spawnSync(command, args, { stdio: 'inherit', shell: process.platform === 'win32' })
process.exitCode = status ?? 1
