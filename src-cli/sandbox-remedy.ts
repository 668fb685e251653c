import { quoteForShell } from '../src-main/platform/shells.ts'

/** Chromium's last words where user namespaces are refused, as on Ubuntu 24.04, and npm could not make its helper setuid. */
const HELPER_REFUSED = /You need to make sure that (.+) is owned by root and has mode 4755/

/** What to do, if this output of Electron's says that it ended over its sandbox helper. */
export function sandboxRemedy(output: string): string | undefined {
  const path = HELPER_REFUSED.exec(output)?.[1]
  if (path === undefined) return undefined
  const helper = quoteForShell(path)
  return [
    "On this system Electron's sandbox needs a helper that belongs to root. Run this, and start Callsign again:",
    `  sudo chown root ${helper} && sudo chmod 4755 ${helper}`,
  ].join('\n')
}
