import type { BrowserWindow, MessageBoxOptions } from 'electron'
import { messageOf } from '../../src-shared/errors.ts'
import { userEnvironment } from '../system/environment.ts'
import { learnLoginEnvironment } from '../system/login-environment.ts'
import { putCommandOnPath } from '../system/path-command.ts'
import { howToExtendPath } from '../system/platform/command-folders.ts'
import { ask } from './dialogs.ts'

function outcome(): MessageBoxOptions {
  try {
    const { folder, isOnPath, hiddenBy } = putCommandOnPath(userEnvironment(process.env))
    const message = `The callsign command is in ${folder}.`
    if (!isOnPath) {
      const detail = `That folder is not on your PATH yet. ${howToExtendPath(process.platform, folder)}`
      return { type: 'warning', message, detail }
    }
    if (hiddenBy) return { type: 'warning', message, detail: `${hiddenBy} comes before it on your PATH, and hides it.` }
    return {
      type: 'info',
      message,
      detail: 'Try `callsign --help` in any terminal. Do this again if you move the app.',
    }
  } catch (error) {
    return { type: 'error', message: 'The callsign command was not installed.', detail: messageOf(error) }
  }
}

export async function installCommand(window: () => BrowserWindow): Promise<void> {
  // Asked afresh, since the user may have changed their PATH for this very purpose.
  await learnLoginEnvironment().known
  await ask(window(), { ...outcome(), buttons: ['OK'] })
}
