import { BrowserWindow, nativeTheme, shell, type Rectangle } from 'electron'
import { BUNDLES } from '../bundles.ts'
import { logError } from '../log.ts'
import { ICONS } from './icons.ts'
import { APP_URL } from './scheme.ts'

export function createWindow(bounds: Rectangle): BrowserWindow {
  const window = new BrowserWindow({
    title: 'Callsign',
    icon: ICONS.app,
    ...bounds,
    minWidth: 640,
    minHeight: 400,
    // Shown until the page has drawn.
    backgroundColor: nativeTheme.shouldUseDarkColors ? '#0e0f12' : '#f3f3f1',
    webPreferences: {
      preload: BUNDLES.preload,
      sandbox: true,
      contextIsolation: true,
      nodeIntegration: false,
      spellcheck: false,
    },
  })
  window.webContents.on('will-navigate', (event) => event.preventDefault())
  // The core holds every screen, so a page that has crashed loses nothing by loading again.
  window.webContents.on('render-process-gone', (_event, { reason }) => {
    if (reason !== 'clean-exit' && reason !== 'launch-failed') window.webContents.reload()
  })
  // A link comes from a program's output, so nothing but a web address goes to the system.
  window.webContents.setWindowOpenHandler(({ url }) => {
    if (/^https?:$/.test(URL.parse(url)?.protocol ?? '')) {
      shell.openExternal(url).catch((error: unknown) => logError('opening a link', error))
    }
    return { action: 'deny' }
  })
  window.loadURL(APP_URL).catch((error: unknown) => logError('loading the window', error))
  return window
}
