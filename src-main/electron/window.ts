import { BrowserWindow, nativeTheme, shell, type Rectangle, type TitleBarOverlayOptions } from 'electron'
import { BUNDLES } from '../system/bundles.ts'
import { logError } from '../system/log.ts'
import { ICONS } from './icons.ts'
import { APP_URL } from './scheme.ts'
import { offerTextMenu } from './text-menu.ts'

/** As `--chrome`, `--text-soft` and `--bar-height` in the page's theme. */
const CHROME = { dark: { fill: '#0e0f12', ink: '#b0b4bf' }, light: { fill: '#f3f3f1', ink: '#4b4f59' } }
const BAR_HEIGHT = 42
/** Chromium's ERR_ABORTED. */
const LOAD_ABORTED = -3

const chrome = (): { fill: string; ink: string } => CHROME[nativeTheme.shouldUseDarkColors ? 'dark' : 'light']

/** The system's buttons stand on a clear ground, so that every palette, and a dialog's shade, shows behind them. */
function windowButtons(): TitleBarOverlayOptions {
  return { color: `${chrome().fill}00`, symbolColor: chrome().ink, height: BAR_HEIGHT }
}

function recolourWithTheme(window: BrowserWindow): void {
  const recolour = (): void => window.setTitleBarOverlay(windowButtons())
  nativeTheme.on('updated', recolour)
  window.once('closed', () => nativeTheme.off('updated', recolour))
}

export function createWindow(bounds: Rectangle): BrowserWindow {
  // On Linux and Windows the tab bar is the title bar.
  const hasOwnTitleBar = process.platform !== 'darwin'
  const window = new BrowserWindow({
    title: 'Callsign',
    icon: ICONS.app,
    ...bounds,
    minWidth: 640,
    minHeight: 400,
    // Shown until the page has drawn.
    backgroundColor: chrome().fill,
    ...(hasOwnTitleBar && { titleBarStyle: 'hidden', titleBarOverlay: windowButtons() }),
    webPreferences: {
      preload: BUNDLES.preload,
      sandbox: true,
      contextIsolation: true,
      nodeIntegration: false,
      spellcheck: false,
    },
  })
  if (hasOwnTitleBar) recolourWithTheme(window)
  offerTextMenu(window)
  window.webContents.on('will-navigate', (event) => event.preventDefault())
  // The core holds every screen, so a page that has crashed loses nothing by loading again.
  window.webContents.on('render-process-gone', (_event, { reason }) => {
    if (reason === 'clean-exit' || reason === 'launch-failed') return
    // A reload from inside this event crashes the main process, and every pane with it.
    setImmediate(() => window.isDestroyed() || window.webContents.reload())
  })
  // A link comes from a program's output, so nothing but a web address goes to the system.
  window.webContents.setWindowOpenHandler(({ url }) => {
    if (/^https?:$/.test(URL.parse(url)?.protocol ?? '')) {
      shell.openExternal(url).catch((error: unknown) => logError('opening a link', error))
    }
    return { action: 'deny' }
  })
  window.webContents.on('did-fail-load', (_event, code, cause) => {
    if (code !== LOAD_ABORTED) logError('loading the window', cause)
  })
  // This also rejects when the window is closed or reloaded before it has loaded, which is no fault.
  window.loadURL(APP_URL).catch(() => undefined)
  return window
}
