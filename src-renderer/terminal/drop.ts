import type { Terminal } from '@xterm/xterm'
import { quotePath } from '../../src-shared/quote-path.ts'
import { desktop } from '../platform.ts'
import { useWindow } from '../window/state.ts'

const hasFiles = (event: DragEvent): boolean => event.dataTransfer?.types.includes('Files') ?? false

function refusalOf(paths: string[]): string | undefined {
  if (!desktop) return 'A browser does not give the path of a dropped file. Type the path, or use the desktop app.'
  if (paths.includes('')) return 'That is not a file on disk. Save it first, then drop the file.'
  // Quotes do not stop a terminal from taking these as keys.
  if (paths.some((path) => /\p{Cc}/u.test(path))) return 'That path has a control character in it, so it was not typed.'
  return undefined
}

export function acceptDrops(terminal: Terminal, element: HTMLElement): void {
  element.addEventListener('drop', (event) => {
    if (!hasFiles(event)) return
    const paths = [...(event.dataTransfer?.files ?? [])].map((file) => desktop?.pathOf(file) ?? '')
    const text = refusalOf(paths)
    if (text) return useWindow.setState({ notice: { text } })
    // As a paste, which is how an agent knows to attach an image.
    for (const path of paths) terminal.paste(`${quotePath(path)} `)
    terminal.focus()
  })
}

/** Left alone, a browser would leave the page for the file. */
export function refuseStrayDrops(): void {
  for (const type of ['dragover', 'drop'] as const) {
    window.addEventListener(type, (event) => {
      if (hasFiles(event)) event.preventDefault()
    })
  }
}
