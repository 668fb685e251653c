import { execFileSync } from 'node:child_process'
import { renameSync, rmSync, symlinkSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { ELECTRON, NO_GPU, OFFLINE, SPY } from './desktop-app.ts'
import { copyBuildAs } from './other-version.ts'
import { ROOT, type Sandbox } from './sandbox.ts'

/** It takes its flags from here, since the app that an update starts gets none from the test. */
const MAIN = `import { app } from 'electron'
import ${JSON.stringify(SPY)}
import './out/node/electron-main.js'
for (const flag of ${JSON.stringify([OFFLINE, ...NO_GPU])}) app.commandLine.appendSwitch(...flag.slice(2).split('=', 2))`

/**
 * Lays the build out as on Linux the builder does, under a version of the test's choice, and returns its executable.
 * `resources` are the files that the builder would put beside the app.
 */
export function installApp(box: Sandbox, version: string, resources: Record<string, string> = {}) {
  const folder = join(box.root, version)
  const copy = (how: string) => execFileSync('cp', [how, `${dirname(ELECTRON!)}/.`, folder], { stdio: 'ignore' })
  try {
    copy('-al')
  } catch {
    // The scratch folder is on another disk.
    rmSync(folder, { recursive: true, force: true })
    copy('-a')
  }
  renameSync(join(folder, 'electron'), join(folder, 'callsign-desktop'))
  rmSync(join(folder, 'resources'), { recursive: true })

  const app = `${version}/resources/app`
  copyBuildAs(box.folder(`${app}/out`), version)
  box.write(`${app}/package.json`, { name: 'callsign', version, type: 'module', main: 'main.js' })
  box.write(`${app}/main.js`, MAIN)
  for (const shared of ['node_modules', 'resources']) symlinkSync(join(ROOT, shared), join(box.root, app, shared))
  for (const [name, text] of Object.entries(resources)) box.write(`${version}/resources/${name}`, text)
  return join(folder, 'callsign-desktop')
}

/** A script that starts an app as an AppImage's runtime does, but with nothing to mount. */
export function appImageOf(executable: string) {
  return `#!/bin/sh
export APPIMAGE="$0" APPDIR='${dirname(executable)}'
exec '${executable}' "$@"
`
}
