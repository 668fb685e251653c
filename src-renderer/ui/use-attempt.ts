import { useEffect, useRef, useState } from 'react'
import { toFailure, type Failure } from '../../src-shared/errors.ts'
import { showError } from '../window/state.ts'

export interface Attempt {
  isBusy: boolean
  failure?: Failure
  /** One at a time. Hooks can take minutes, so the dialog may have been closed before `work` ends. */
  run: (work: (isStillOpen: () => boolean) => Promise<unknown>) => void
  reset: () => void
}

/** The end of a hook's output is all that a notice has room for. */
const NOTICE_OUTPUT = 300

/** The message ends in the output, for the command line. */
export function causeOf({ message, output }: Failure): string {
  return output && message.endsWith(`\n${output}`) ? message.slice(0, -output.length) : message
}

export function useAttempt(): Attempt {
  const [state, setState] = useState<Pick<Attempt, 'isBusy' | 'failure'>>({ isBusy: false })
  const running = useRef(false)
  const isOpen = useRef(true)
  useEffect(() => {
    isOpen.current = true
    return () => void (isOpen.current = false)
  }, [])
  const isStillOpen = (): boolean => isOpen.current
  const run: Attempt['run'] = (work) => {
    if (running.current) return
    running.current = true
    setState({ isBusy: true })
    const end = (failure?: Failure): void => {
      running.current = false
      setState({ isBusy: false, failure })
      if (failure && !isStillOpen()) showError(causeOf(failure) + (failure.output?.slice(-NOTICE_OUTPUT) ?? ''))
    }
    work(isStillOpen).then(
      () => end(),
      (error: unknown) => end(toFailure(error)),
    )
  }
  return { ...state, run, reset: () => setState(({ isBusy }) => ({ isBusy })) }
}
