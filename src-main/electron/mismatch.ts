import { shell, type BrowserWindow } from 'electron'
import { version } from '../../package.json'
import { messageOf } from '../../src-shared/errors.ts'
import type { Status } from '../../src-shared/model.ts'
import { isOlder } from '../../src-shared/version-order.ts'
import { logError } from '../system/log.ts'
import type { CoreLink } from './core-link.ts'
import type { CoreWatch } from './core-watch.ts'
import { ask } from './dialogs.ts'
import { effectOfReplacing } from './quit-questions.ts'
import type { Windows } from './windows.ts'

const [REPLACE, CARRY_ON, IN_BROWSER] = ['Replace Core', 'Carry On', 'Open in Browser']
const ALTERNATIVES = "carry on here, though some things may not work, or use the core's own page in your browser."

/** `effect` is that of replacing the core, and is given only if that is on offer. Resolves to whether to do it. */
async function explain(core: Status, parent: BrowserWindow, effect?: string): Promise<boolean> {
  const buttons = effect === undefined ? [CARRY_ON, IN_BROWSER] : [REPLACE, CARRY_ON, IN_BROWSER]
  const choice = await ask(parent, {
    type: 'info',
    message: `This app is Callsign ${version}, and the running core is ${core.version}.`,
    detail:
      effect === undefined
        ? `The core is the newer one, so open or install Callsign ${core.version}.\n\nUntil then you can ${ALTERNATIVES}`
        : `Replace the core to move to ${version}. ${effect}\n\nOr ${ALTERNATIVES}`,
    buttons,
    // It opens unasked, so a stray Enter must change nothing.
    defaultId: buttons.indexOf(CARRY_ON),
    cancelId: buttons.indexOf(CARRY_ON),
  })
  if (choice === buttons.indexOf(IN_BROWSER)) await shell.openExternal(core.url)
  return choice === buttons.indexOf(REPLACE)
}

/** Returns a check that speaks once for each core of another version, as soon as there is a window to speak in. */
export function mismatchExplainer(link: CoreLink, watch: CoreWatch, windows: Windows): () => void {
  const offerToReplace = async (core: Status, parent: BrowserWindow): Promise<void> => {
    const canLeave = await watch.canLeavePanes()
    const effect = effectOfReplacing(canLeave ? undefined : await watch.busyPanes())
    if (parent.isDestroyed() || !(await explain(core, parent, effect))) return
    // The answer was about that core, and another may have started since.
    if (watch.status && watch.status.pid !== core.pid) return
    try {
      await link.retireJoined(canLeave ? 'handOver' : 'stop')
      await link.revive()
    } catch (error) {
      const message = 'The core was not replaced.'
      await ask(windows.show(), { type: 'error', message, detail: messageOf(error), buttons: ['OK'] })
    }
  }

  let explainedPid: number | undefined
  return () => {
    const [core, parent] = [watch.status, windows.front]
    if (!core || !parent || core.version === version || core.pid === explainedPid) return
    explainedPid = core.pid
    const explained = isOlder(core.version, version) ? offerToReplace(core, parent) : explain(core, parent)
    explained.catch((error: unknown) => logError("explaining the core's version", error))
  }
}
