import { app, screen, type BrowserWindow, type Size } from 'electron'
import type { SavedWindow } from './window-file.ts'

export type Frame = Omit<SavedWindow, 'view'>

/** A scaled display rounds its size and a window's differently. */
function isSameSize(one: Size, other: Size): boolean {
  return Math.abs(one.width - other.width) <= 1 && Math.abs(one.height - other.height) <= 1
}

function isOnX11(): boolean {
  return process.platform === 'linux' && app.commandLine.getSwitchValue('ozone-platform') !== 'wayland'
}

/** Electron never learns that an X11 window manager has begun or ended full screen, so there the size tells. */
function isFullScreen(window: BrowserWindow): boolean {
  if (!isOnX11()) return window.isFullScreen()
  const size = window.getBounds()
  return screen
    .getAllDisplays()
    .some(({ bounds, workArea }) => isSameSize(size, bounds) && !(window.isMaximized() && isSameSize(size, workArea)))
}

export function bringToFront(window: BrowserWindow): void {
  if (window.isMinimized()) window.restore()
  // `show` would put the window back into the state that Electron believes it to be in.
  if (isOnX11()) window.focus()
  else window.show()
}

export function toggleFullScreen(window: BrowserWindow): void {
  const isNow = isFullScreen(window)
  // Electron ignores a request for the state that it believes the window to be in.
  if (window.isFullScreen() !== isNow) window.setFullScreen(isNow)
  window.setFullScreen(!isNow)
}

/**
 * What a window at rest shows of its frame. Each state hides those beneath it, so they stay as they were last seen:
 * `getNormalBounds` is right only for a change that Electron made itself.
 */
export function visibleFrame(window: BrowserWindow): Partial<Frame> {
  if (window.isMinimized()) return {}
  if (isFullScreen(window)) return { fullScreen: true }
  if (window.isMaximized()) return { fullScreen: false, maximized: true }
  return { fullScreen: false, maximized: false, bounds: window.getBounds() }
}
