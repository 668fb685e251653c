import { version } from '../../package.json'
import type { CoreConnection } from '../../src-client/connection.ts'
import { showError } from './state.ts'
import { recall, remember } from './storage.ts'

const RELOADED_FOR = 'reloadedForVersion'

function meet(coreVersion: string): void {
  if (coreVersion === version) return void remember('sessionStorage', RELOADED_FOR, null)
  // A core serves the files on disk, which an upgrade may have replaced under it, so one reload is all that is tried.
  const hasTried = recall('sessionStorage', RELOADED_FOR) === coreVersion
  if (!hasTried && remember('sessionStorage', RELOADED_FOR, coreVersion)) return location.reload()
  showError(
    `This page is Callsign ${version}, and the running core is ${coreVersion}. ` +
      'If something fails, run `callsign restart`.',
  )
}

/** For a browser, where the page comes from the core, and so a reload brings the one that matches it. */
export function followCoreVersion(core: CoreConnection): void {
  core.listen(({ type }) => {
    if (type !== 'opened') return
    core.call('status', {}).then(
      (status) => meet(status.version),
      // The next connection asks again.
      () => undefined,
    )
  })
}
