import { chromium } from '@playwright/test'
import { execFileSync } from 'node:child_process'
import { existsSync } from 'node:fs'
import { join } from 'node:path'
import which from 'which'
import { installPackages } from './debian.ts'

/** The Chromium that the tests drive: CALLSIGN_TEST_BROWSER, Playwright's own, or one on the PATH. */
export function findBrowser(): string | undefined {
  const onPath = ['chromium', 'google-chrome'].map((name) => which.sync(name, { nothrow: true }) ?? '')
  return [process.env['CALLSIGN_TEST_BROWSER'] ?? '', chromium.executablePath(), ...onPath].find((path) =>
    existsSync(path),
  )
}

function installBrowser(): void {
  // Debian's package brings the system libraries that Playwright's download leaves out, and those that Electron links.
  installPackages(['chromium', 'fonts-dejavu-core'])
  if (findBrowser()) return
  const playwright = join(import.meta.dirname, '..', 'node_modules', 'playwright', 'cli.js')
  execFileSync(process.execPath, [playwright, 'install', 'chromium'], { stdio: 'inherit' })
}

if (import.meta.main && !findBrowser()) installBrowser()
