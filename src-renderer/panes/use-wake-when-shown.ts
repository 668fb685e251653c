import { useEffect, useState } from 'react'
import { isAgentKind } from '../../src-shared/kinds.ts'
import type { Pane } from '../../src-shared/model.ts'
import { useCore, useFromCore } from '../core/handle.ts'
import { useWindow } from '../window/state.ts'

/** A pane that is left sooner was only passed over, as on the way to another tab. A key wakes it at once. */
const DWELL_MS = 700

/** Until then the window is where it opened, and is passing over nothing. */
let hasLeftAPane = false

/**
 * Looking at a sleeping pane wakes it. One that is put to sleep in plain sight sleeps on, until it is shown anew.
 * Returns whether it is about to be woken.
 */
export function useWakeWhenShown({ id, kind, state, asleep }: Pane): boolean {
  const core = useCore()
  const connected = useFromCore(() => core.connected)
  const isCovered = useWindow((all) => all.isCovered)
  const isAsleep = state === 'asleep'
  const [isHidden, setIsHidden] = useState(document.hidden)
  const [isNewlyShown, setIsNewlyShown] = useState(isAsleep)
  if (!isAsleep && isNewlyShown) setIsNewlyShown(false)
  else if (isAsleep && isHidden && !isNewlyShown) setIsNewlyShown(true)

  useEffect(() => {
    const note = (): void => setIsHidden(document.hidden)
    document.addEventListener('visibilitychange', note)
    return () => {
      document.removeEventListener('visibilitychange', note)
      hasLeftAPane = true
    }
  }, [])

  const isDue = isAsleep && (isNewlyShown || !asleep)
  const needsALook = isNewlyShown && isAgentKind(kind)
  const isPutOff = !connected || (needsALook && (isHidden || isCovered === true))
  useEffect(() => {
    if (!isDue || isPutOff) return undefined
    // A failure shows on the pane itself.
    const wake = (): void => void core.call('start', { target: id }).catch(() => undefined)
    if (!needsALook || !hasLeftAPane) return wake()
    const timer = setTimeout(wake, DWELL_MS)
    return () => clearTimeout(timer)
  }, [core, id, isDue, isPutOff, needsALook])
  return isDue
}
