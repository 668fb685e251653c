import { useRef, useState } from 'react'
import { toFailure, type Failure } from '../../src-shared/errors.ts'
import { showError, useWindow } from '../window/state.ts'

export interface Attempt {
  isBusy: boolean
  failure?: Failure
  /** One at a time. Hooks can take minutes, so the dialog may have been closed before `work` ends. */
  run: (work: (isStillOpen: () => boolean) => Promise<unknown>) => void
  reset: () => void
}

export function useAttempt(): Attempt {
  const [state, setState] = useState<Pick<Attempt, 'isBusy' | 'failure'>>({ isBusy: false })
  const running = useRef(false)
  const run: Attempt['run'] = (work) => {
    if (running.current) return
    running.current = true
    setState({ isBusy: true })
    const { dialog } = useWindow.getState()
    const isStillOpen = (): boolean => useWindow.getState().dialog === dialog
    const end = (failure?: Failure): void => {
      running.current = false
      setState({ isBusy: false, failure })
      if (failure && !isStillOpen()) showError(failure.message)
    }
    work(isStillOpen).then(
      () => end(),
      (error: unknown) => end(toFailure(error)),
    )
  }
  return { ...state, run, reset: () => setState(({ isBusy }) => ({ isBusy })) }
}
