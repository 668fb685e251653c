import { quoteForShell } from '../src-main/system/platform/shells.ts'

/** Chromium's last words where user namespaces are refused, as on Ubuntu 24.04, and npm could not make its helper setuid. */
const HELPER_REFUSED = /You need to make sure that (.+) is owned by root and has mode 4755/
const CAUSE = "On this system Electron's sandbox needs a helper that belongs to root"

/** What to do, if this output of Electron's says that it ended over its sandbox helper. */
export function sandboxRemedy(output: string): string | undefined {
  const path = HELPER_REFUSED.exec(output)?.[1]
  if (path === undefined) return undefined
  // Chromium splits the helper's command at each space.
  if (path.includes(' ')) return `${CAUSE}, and a path with no space. Move Callsign to one, and start it again.`
  const helper = quoteForShell(path)
  return [
    `${CAUSE}. Run this, and start Callsign again:`,
    `  sudo chown root ${helper} && sudo chmod 4755 ${helper}`,
  ].join('\n')
}
