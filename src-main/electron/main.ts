import { app, dialog } from 'electron'
import { mkdirSync } from 'node:fs'
import { join } from 'node:path'
import { messageOf } from '../../src-shared/errors.ts'
import { resolveHome } from '../home.ts'
import { logError } from '../log.ts'
import { startOrJoinCore, type CoreLink } from './core-link.ts'
import { relayIpc } from './ipc.ts'
import { installMenu } from './menu.ts'
import { registerScheme, serveScheme } from './scheme.ts'
import { openWindow, showWindow } from './window.ts'

async function run(home: string): Promise<void> {
  let link: CoreLink | undefined
  let mayQuit = false
  app.on('before-quit', (event) => {
    if (mayQuit || !link) return
    event.preventDefault()
    void link.stop().finally(() => {
      mayQuit = true
      app.quit()
    })
  })
  // Without a listener Electron quits with the last window, and would end every agent.
  app.on('window-all-closed', () => undefined)
  registerScheme()
  installMenu(openWindow)

  await app.whenReady()
  link = await startOrJoinCore(home, () => app.quit())
  serveScheme()
  relayIpc(link, openWindow)
  const { revive } = link
  const reopen = (): void => {
    revive().catch((error: unknown) => logError('starting the core', error))
    showWindow()
  }
  app.on('second-instance', reopen)
  app.on('activate', reopen)
  openWindow()
}

const home = resolveHome()
// The single-instance lock is per userData folder, so this makes it one app for each data folder.
const userData = join(home, 'electron')
mkdirSync(userData, { recursive: true, mode: 0o700 })
app.setPath('userData', userData)
// Electron's default is a modal dialog, which would freeze every pane.
process.on('uncaughtException', (error) => logError('running', error))

if (app.requestSingleInstanceLock()) {
  // Not awaited: Electron becomes ready only after this module has finished loading.
  run(home).catch((error: unknown) => {
    dialog.showErrorBox('Callsign could not start', messageOf(error))
    app.exit(1)
  })
} else {
  app.quit()
}
