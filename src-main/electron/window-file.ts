import { readFileSync } from 'node:fs'
import { z } from 'zod'
import { toWindowView } from '../../src-shared/window-view.ts'
import { writePrivateFile } from '../system/files.ts'
import { logError } from '../system/log.ts'

const size = z.int32().positive()
const savedWindow = z.object({
  /** Where the window is when it is neither maximised nor full-screen. */
  bounds: z.object({ x: z.int32(), y: z.int32(), width: size, height: size }),
  maximized: z.boolean().catch(false),
  fullScreen: z.boolean().catch(false),
  view: z.unknown().optional().transform(toWindowView),
})
const savedWindows = z.object({ windows: z.array(z.unknown()) })

export type SavedWindow = z.infer<typeof savedWindow>

/** The windows to bring back, the front one last. The app works without it, so no fault in it is thrown. */
export class WindowFile {
  readonly #path: string
  #written: string | undefined
  #isFailing = false

  constructor(path: string) {
    this.#path = path
  }

  read(): SavedWindow[] {
    try {
      const { windows } = savedWindows.parse(JSON.parse(readFileSync(this.#path, 'utf8')))
      return windows.flatMap((window) => savedWindow.safeParse(window).data ?? [])
    } catch {
      return []
    }
  }

  write(windows: SavedWindow[]): void {
    const text = JSON.stringify({ windows })
    if (text === this.#written) return
    try {
      writePrivateFile(this.#path, text)
      this.#written = text
      this.#isFailing = false
    } catch (error) {
      if (!this.#isFailing) logError('saving the windows', error)
      this.#isFailing = true
    }
  }
}
