import { execFileSync, spawnSync } from 'node:child_process'
import { existsSync } from 'node:fs'

/** Only where that needs no password, as in a container. Elsewhere the system is its owner's to change. */
export const canInstallPackages: boolean = process.getuid?.() === 0 && existsSync('/etc/debian_version')

export function aptGet(args: string[], cwd?: string): void {
  const env = { ...process.env, DEBIAN_FRONTEND: 'noninteractive' }
  execFileSync('apt-get', ['-qq', ...args], { cwd, env, stdio: ['ignore', 'ignore', 'inherit'] })
}

export function installPackages(names: string[]): void {
  if (!canInstallPackages || spawnSync('dpkg', ['--status', ...names]).status === 0) return
  aptGet(['update'])
  aptGet(['install', '--yes', '--no-install-recommends', ...names])
}
