import type { Terminal } from '@xterm/xterm'
import { quotePath } from '../../src-shared/quote-path.ts'
import { droppedPaths } from '../actions/dropped-paths.ts'

const hasFiles = (event: DragEvent): boolean => event.dataTransfer?.types.includes('Files') ?? false

export function acceptDrops(terminal: Terminal, element: HTMLElement): void {
  element.addEventListener('drop', (event) => {
    if (!hasFiles(event)) return
    const paths = droppedPaths([...(event.dataTransfer?.files ?? [])])
    if (paths.length === 0) return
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
