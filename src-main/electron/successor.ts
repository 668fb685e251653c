import { app } from 'electron'
import { spawn } from 'node:child_process'
import { homedir } from 'node:os'
import { resolveHome } from '../../src-client/address.ts'
import { BUNDLES } from '../system/bundles.ts'
import { withNothingInherited } from '../system/descriptors.ts'
import { ownEnvironment } from '../system/environment.ts'
import { INSTALLATION } from '../system/installation.ts'
import type { Starter } from '../system/platform/installation.ts'

/** What starts this app, or whichever version has since been installed in its place. */
export const THIS_APP: Starter = {
  file: INSTALLATION.kind === 'appimage' ? INSTALLATION.file : process.execPath,
  args: INSTALLATION.kind === 'package' ? [BUNDLES.packageRoot] : [],
}

/** Once the core has stopped. Never by `app.relaunch()`: on Linux `sudo` would then fail in every new pane. */
export function exitTo({ file, args }: Starter): void {
  app.once('quit', () => {
    const env = { ...ownEnvironment(process.env), CALLSIGN_HOME: resolveHome() }
    withNothingInherited((rest) =>
      spawn(file, args, { cwd: homedir(), env, detached: true, stdio: ['ignore', 'ignore', 'ignore', ...rest] }),
    ).unref()
  })
  app.quit()
}
