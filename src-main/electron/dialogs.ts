import { dialog, type BrowserWindow, type MessageBoxOptions } from 'electron'
import { once } from 'node:events'

const open = new Set<AbortController>()

/**
 * Resolves to the button that was chosen, or to nothing if the dialog was taken away. It always has a parent: on macOS
 * one without blocks the main thread, which runs every PTY.
 */
export async function ask(parent: BrowserWindow, options: MessageBoxOptions): Promise<number | undefined> {
  const asking = new AbortController()
  const { signal } = asking
  const dismiss = (): void => asking.abort()
  open.add(asking)
  parent.once('close', dismiss)
  try {
    const shown = dialog.showMessageBox(parent, { title: 'Callsign', noLink: true, ...options, signal })
    // Electron does not promise an answer from a dialog whose parent has gone.
    await Promise.race([shown, once(signal, 'abort')])
    return signal.aborted ? undefined : (await shown).response
  } finally {
    open.delete(asking)
    parent.off('close', dismiss)
  }
}

export function dismissDialogs(): void {
  for (const asking of open) asking.abort()
}
