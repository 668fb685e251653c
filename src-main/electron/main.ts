import { app, dialog, nativeTheme } from 'electron'
import { mkdirSync } from 'node:fs'
import { join } from 'node:path'
import { isDeepStrictEqual } from 'node:util'
import { resolveHome } from '../../src-client/address.ts'
import { messageOf } from '../../src-shared/errors.ts'
import type { SettingValues } from '../../src-shared/settings.ts'
import { disownChangesSince } from '../system/environment.ts'
import { homePaths } from '../system/home.ts'
import { logError, logTo } from '../system/log.ts'
import { startOrJoinCore } from './core-link.ts'
import { CoreWatch } from './core-watch.ts'
import { toggleFullScreen } from './frame.ts'
import { installCommand } from './install-command.ts'
import { relayIpc } from './ipc.ts'
import { installMenu, type AppActions } from './menu.ts'
import { mismatchExplainer } from './mismatch.ts'
import { newerAppOffer, THIS_LAUNCH } from './newer-app.ts'
import { notifyOfWaits } from './notifications.ts'
import { showPresence } from './presence.ts'
import { Quitter } from './quit.ts'
import { registerScheme, serveScheme } from './scheme.ts'
import { restrictSession } from './session.ts'
import { checkRegularly } from './updates/schedule.ts'
import { Updates } from './updates/updates.ts'
import { WindowFile } from './window-file.ts'
import { Windows } from './windows.ts'

async function run(home: string, userData: string): Promise<void> {
  // Without a listener Electron quits with the last window, and nothing would tell of an agent that waits.
  app.on('window-all-closed', () => undefined)
  registerScheme()
  // Or Electron sets its own, whose roles take Ctrl+R, W, M, Q, Z and A.
  installMenu()
  // Windows ties the taskbar button and the notifications to the id that the app has when its first window opens.
  if (process.platform === 'win32') app.setAppUserModelId('app.callsign')

  const environment = { ...process.env }
  await app.whenReady()
  disownChangesSince(environment)
  restrictSession()
  const link = await startOrJoinCore(home, (parting) => quitter.quitNow(parting))
  const watch = new CoreWatch()
  const windows = new Windows(new WindowFile(join(userData, 'windows.json')))
  const quitter: Quitter = new Quitter(link, watch, windows)
  const explainMismatch = mismatchExplainer(link, watch, windows)
  const offerNewerApp = newerAppOffer(quitter, watch, windows)
  const updates = new Updates(quitter)

  const comeBack = (bringWindow: () => void): void => {
    if (quitter.isQuitting) return
    link.revive().catch((error: unknown) => logError('starting the core', error))
    bringWindow()
    explainMismatch()
  }
  const show = (): void => comeBack(() => windows.show())
  const newWindow = (): void => comeBack(() => windows.open())
  const actions: AppActions = {
    newWindow,
    fullScreen: () => toggleFullScreen(windows.show()),
    installCommand() {
      installCommand(() => windows.show()).catch((error: unknown) => logError('installing the command', error))
    },
    checkForUpdates() {
      windows.show()
      updates.check()
    },
    quit: () => app.quit(),
    quitAndEnd: () => quitter.quitAndEnd(),
  }

  serveScheme()
  relayIpc(link, windows, actions, updates)
  app.on('second-instance', (_event, _argv, _cwd, launch) => {
    show()
    offerNewerApp(launch)
  })
  app.on('activate', show)
  windows.restore()
  const openInbox = (): void => comeBack(() => windows.run('overview'))
  showPresence(watch, { show, openInbox, newWindow, quitAndEnd: actions.quitAndEnd })
  watch.on('change', explainMismatch)
  checkRegularly(watch, () => void updates.checkQuietly())
  notifyOfWaits(watch, windows)
  let shownKeys: SettingValues['keys'] | undefined
  watch.on('change', () => {
    const { keys, theme } = watch.settings
    nativeTheme.themeSource = theme
    if (!isDeepStrictEqual(keys, shownKeys)) installMenu(actions, keys)
    shownKeys = keys
  })
  watch.connect(link)
}

const home = resolveHome()
// The single-instance lock is per userData folder, so this makes it one app for each data folder.
const userData = join(home, 'electron')
mkdirSync(userData, { recursive: true, mode: 0o700 })
app.setPath('userData', userData)
logTo(homePaths(home).log)
// Electron's default is a modal dialog, which would freeze every pane.
process.on('uncaughtException', (error) => logError('running', error))

if (app.requestSingleInstanceLock(THIS_LAUNCH)) {
  // Not awaited: Electron becomes ready only after this module has finished loading.
  run(home, userData).catch((error: unknown) => {
    dialog.showErrorBox('Callsign could not start', messageOf(error))
    app.exit(1)
  })
} else {
  app.quit()
}
