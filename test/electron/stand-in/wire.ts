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

export interface Rectangle {
  x: number
  y: number
  width: number
  height: number
}

/** The computer that the app starts on. */
export interface Machine {
  /** macOS has a Dock, and the others a tray. */
  hasDock: boolean
  /** Their work areas, the primary display's first. */
  displays: Rectangle[]
}

export interface Frame {
  id: number
  /** What the window goes back to when it is neither maximised nor full-screen. */
  bounds: Rectangle
  maximized: boolean
  fullScreen: boolean
  minimized: boolean
}

/** The tray icon or the Dock's. */
export interface Presence {
  image: string
  /** The tray's tooltip, or the Dock's badge. */
  text: string
  /** A disabled row is in brackets. */
  rows: string[]
  menusSet: number
}

export interface Question {
  window: number
  message: string
  detail?: string
  buttons: string[]
}

export type FromMain =
  | { type: 'load'; window: number; url: string; preferences: WebPreferences }
  | { type: 'ipc'; window: number; channel: string; args: unknown[] }
  | { type: 'closed'; window: number }
  | { type: 'question'; message: string }
  | { type: 'external'; url: string }
  | { type: 'answer'; id: number; value: unknown }

/** What Chromium, or the person at it, can do to the main process. */
export interface MainCalls {
  fetch(url: string): Promise<{ status: number; headers: Record<string, string>; body: Uint8Array }>
  ipc(window: number, frame: { url: string; isMain: boolean } | null, channel: string, args: unknown[]): void
  invoke(window: number, frame: { url: string; isMain: boolean } | null, channel: string, args: unknown[]): unknown
  mayNavigate(window: number, url: string): boolean
  mayOpenWindow(window: number, url: string): boolean
  isPermitted(window: number, permission: string, url: string): Promise<boolean[]>
  closeWindow(window: number): void
  menu(): MenuEntry[]
  clickMenu(label: string): void
  /** The front one last. */
  frames(): Frame[]
  arrange(window: number, change: Partial<Frame>): void
  focusWindow(window: number): void
  presence(): Partial<Record<'tray' | 'dock', Presence>>
  /** A row of its menu, or with no label the icon itself. */
  clickPresence(label?: string): void
  notifications(): { badge: number; shown: { title?: string; body?: string; silent?: boolean }[] }
  clickNotification(title: string): void
  questions(): Question[]
  /** Answers the oldest open question with a button, or a key. */
  answer(button: string): void
  /** As the Quit of a menu does. */
  quit(): void
  /** A shutdown or logout, as Linux and macOS announce it, or as Windows does. */
  endSession(how: 'shutdown' | 'session-end'): void
}
