/* The stand-in's two halves talk over Node's IPC, which copies by structured clone as Electron's does. */

export interface MenuEntry {
  label?: string
  role?: string
  accelerator?: string
  registerAccelerator?: boolean
}

export interface WebPreferences {
  preload?: string
  sandbox?: boolean
  contextIsolation?: boolean
  nodeIntegration?: boolean
}

export type FromMain =
  | { type: 'load'; window: number; url: string; preferences: WebPreferences }
  | { type: 'ipc'; window: number; channel: string; args: unknown[] }
  | { type: 'external'; url: string }
  | { type: 'answer'; id: number; value: unknown }

/** What Chromium, or the person at it, can do to the main process. */
export interface MainCalls {
  fetch(url: string): Promise<{ status: number; headers: Record<string, string>; body: Uint8Array }>
  ipc(window: number, frame: { url: string; isMain: boolean } | null, channel: string, args: unknown[]): void
  mayNavigate(window: number, url: string): boolean
  mayOpenWindow(window: number, url: string): boolean
  isPermitted(window: number, permission: string, url: string): Promise<boolean[]>
  closeWindow(window: number): void
  menu(): MenuEntry[]
  clickMenu(label: string): void
}
