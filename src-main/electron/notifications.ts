import { app, BrowserWindow, Notification } from 'electron'
import { Alerts, alertText, isOnScreen } from '../../src-shared/attention.ts'
import type { Pane } from '../../src-shared/model.ts'
import type { CoreWatch } from './core-watch.ts'
import type { Windows } from './windows.ts'

/** From the main process, so that they come with no window open too. */
export function notifyOfWaits(watch: CoreWatch, windows: Windows): void {
  // Windows shows a notification only for an app that has named itself.
  if (process.platform === 'win32') app.setAppUserModelId('app.callsign')
  const alerts = new Alerts()
  const raise = (pane: Pane): Notification | undefined => {
    const { enabled, sound } = watch.settings.notifications
    const focused = BrowserWindow.getFocusedWindow()
    const view = focused && windows.viewOf(focused.webContents)
    if (!enabled || !Notification.isSupported() || (view && isOnScreen(pane, view))) return undefined
    const notification = new Notification({ title: pane.title, body: alertText(pane), silent: !sound })
    notification.on('click', () => windows.goTo(pane))
    notification.show()
    return notification
  }
  watch.on('change', () => watch.panes && alerts.update(watch.panes, raise))
}
