import { shell, type BrowserWindow } from 'electron'
import { version } from '../../package.json'
import type { Status } from '../../src-shared/model.ts'
import { logError } from '../system/log.ts'
import { ask } from './dialogs.ts'

const BUTTONS = ['Carry On', 'Open in Browser']

async function explain(core: Status, parent: BrowserWindow): Promise<void> {
  const choice = await ask(parent, {
    type: 'info',
    message: `This app is Callsign ${version}, and the running core is ${core.version}.`,
    detail: [
      'Your agents are still running, and this app will not stop them.',
      "You can carry on here, though some things may not work, or use the core's own page in your browser.",
      `To move to ${version}, run \`callsign stop\` once your agents are done, and open Callsign again.`,
    ].join('\n\n'),
    buttons: BUTTONS,
    defaultId: 0,
    cancelId: 0,
  })
  if (choice === BUTTONS.indexOf('Open in Browser')) await shell.openExternal(core.url)
}

/** Returns a check that speaks once for each core of another version, as soon as there is a window to speak in. */
export function mismatchExplainer(): (core: Status | undefined, parent: BrowserWindow | undefined) => void {
  let explainedPid: number | undefined
  return (core, parent) => {
    if (!core || !parent || core.version === version || core.pid === explainedPid) return
    explainedPid = core.pid
    explain(core, parent).catch((error: unknown) => logError("explaining the core's version", error))
  }
}
