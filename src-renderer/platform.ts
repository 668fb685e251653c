import type { DesktopBridge } from '../src-shared/desktop-bridge.ts'

declare global {
  interface Window {
    callsign?: DesktopBridge
  }
}

/** Absent in a browser. */
export const desktop: DesktopBridge | undefined = window.callsign

export const clipboard: DesktopBridge['clipboard'] = desktop?.clipboard ?? navigator.clipboard

export const isMac: boolean = navigator.userAgent.includes('Macintosh')
