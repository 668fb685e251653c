import { version } from '../../../package.json'
import type { CoreWatch } from '../core-watch.ts'

/** By then the windows have drawn and their panes have started. */
const FIRST_CHECK_MS = 5000
const CHECK_EVERY_MS = 6 * 60 * 60 * 1000

/** Only a core of this version is sure to have read `updates.check`, so with any other, or none, nothing is checked. */
export function checkRegularly(watch: CoreWatch, check: () => void): void {
  let timer: NodeJS.Timeout | undefined
  const checkIn = (delayMs: number): NodeJS.Timeout =>
    setTimeout(() => {
      timer = checkIn(CHECK_EVERY_MS)
      check()
    }, delayMs)
  watch.on('change', () => {
    if (watch.status?.version === version && watch.settings.updates.check) {
      timer ??= checkIn(FIRST_CHECK_MS)
    } else {
      clearTimeout(timer)
      timer = undefined
    }
  })
}
