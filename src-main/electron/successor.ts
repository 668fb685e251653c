import { app } from 'electron'
import { spawn, type StdioOptions } from 'node:child_process'
import { openSync, readdirSync } from 'node:fs'
import { devNull, homedir } from 'node:os'
import { resolveHome } from '../../src-client/address.ts'
import { BUNDLES } from '../system/bundles.ts'
import { ownEnvironment } from '../system/environment.ts'
import { INSTALLATION } from '../system/installation.ts'
import type { Starter } from '../system/platform/installation.ts'

/** What starts this app, or whichever version has since been installed in its place. */
export const THIS_APP: Starter = {
  file: INSTALLATION.kind === 'appimage' ? INSTALLATION.file : process.execPath,
  args: INSTALLATION.kind === 'package' ? [BUNDLES.packageRoot] : [],
}

/** On Linux the next app would inherit Chromium's open files, and so keep the old AppImage mounted. */
function nothingInherited(): StdioOptions {
  if (process.platform !== 'linux') return 'ignore'
  const open = readdirSync('/proc/self/fd').map(Number)
  const nothing = openSync(devNull, 'r+')
  return Array.from({ length: Math.max(...open) + 1 }, (_, fd) => (open.includes(fd) ? nothing : 'ignore'))
}

/** Once the core has stopped. Never by `app.relaunch()`: on Linux `sudo` would then fail in every new pane. */
export function exitTo({ file, args }: Starter): void {
  app.once('quit', () => {
    const env = { ...ownEnvironment(process.env), CALLSIGN_HOME: resolveHome() }
    spawn(file, args, { cwd: homedir(), env, detached: true, stdio: nothingInherited() }).unref()
  })
  app.quit()
}
