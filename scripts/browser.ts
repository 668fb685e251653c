import { chromium } from '@playwright/test'
import { execFileSync } from 'node:child_process'
import { existsSync } from 'node:fs'
import { join } from 'node:path'
import which from 'which'

/** The Chromium that the tests drive: CALLSIGN_TEST_BROWSER, Playwright's own, or one on the PATH. */
export function findBrowser(): string | undefined {
  const onPath = ['chromium', 'google-chrome'].map((name) => which.sync(name, { nothrow: true }) ?? '')
  return [process.env['CALLSIGN_TEST_BROWSER'] ?? '', chromium.executablePath(), ...onPath].find((path) =>
    existsSync(path),
  )
}

function installBrowser(): void {
  const run = (command: string, ...args: string[]): void => {
    execFileSync(command, args, { stdio: 'inherit', env: { ...process.env, DEBIAN_FRONTEND: 'noninteractive' } })
  }
  // Debian's package brings the system libraries that Playwright's download leaves out.
  if (process.getuid?.() === 0 && existsSync('/etc/debian_version')) {
    run('apt-get', 'update', '-qq')
    run('apt-get', 'install', '-y', '-qq', '--no-install-recommends', 'chromium', 'fonts-dejavu-core')
  }
  if (!findBrowser()) {
    run(
      process.execPath,
      join(import.meta.dirname, '..', 'node_modules', 'playwright', 'cli.js'),
      'install',
      'chromium',
    )
  }
}

if (import.meta.main && !findBrowser()) installBrowser()
