import { z } from 'zod'
import { version } from '../../package.json'
import { isOlder } from '../../src-shared/version-order.ts'
import { logError } from '../system/log.ts'
import type { CoreWatch } from './core-watch.ts'
import { ask } from './dialogs.ts'
import { effectOfReplacing } from './quit-questions.ts'
import type { Quitter } from './quit.ts'
import { exitTo, THIS_APP } from './successor.ts'
import type { Windows } from './windows.ts'

/** What a second launch tells the running app, which may be of any version: add to it, and change nothing. */
const launch = z.object({ version: z.string(), file: z.string(), args: z.array(z.string()) })
type Launch = z.infer<typeof launch>

export const THIS_LAUNCH: Launch = { version, ...THIS_APP }

/** Returns what hears of each second launch, and offers to make way for one of a newer version. */
export function newerAppOffer(quitter: Quitter, watch: CoreWatch, windows: Windows): (data: unknown) => void {
  const offer = async (newer: Launch): Promise<void> => {
    const endsPanes = await quitter.wouldEndPanes()
    const effect = effectOfReplacing(endsPanes ? await watch.busyPanes() : undefined)
    const choice = await ask(windows.show(), {
      type: 'info',
      message: `You opened Callsign ${newer.version}, and ${version} is still running.`,
      detail: `Restart to move to ${newer.version}. ${effect}`,
      buttons: ['Restart', 'Not Now'],
      defaultId: endsPanes ? 1 : 0,
      cancelId: 1,
    })
    if (choice === 0) quitter.quitNow(endsPanes ? 'endPanes' : 'leavePanes', () => exitTo(newer))
  }

  let offering: Promise<void> | undefined
  return (data) => {
    const other = launch.safeParse(data).data
    if (!other || !isOlder(version, other.version) || quitter.isQuitting) return
    offering ??= offer(other)
      .catch((error: unknown) => logError('offering a newer version', error))
      .finally(() => (offering = undefined))
  }
}
