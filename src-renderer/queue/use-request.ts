import { useRef, useState } from 'react'
import { toFailure } from '../../src-shared/errors.ts'
import { whyNotSent } from '../actions/not-sent.ts'

export interface Request {
  isBusy: boolean
  problem?: string
  /** One at a time, so that a second Enter or click repeats nothing. */
  run: (work: () => Promise<unknown>) => void
}

/** For what is asked of the queue of the pane that has this title. */
export function useRequest(title: string): Request {
  const [state, setState] = useState<Omit<Request, 'run'>>({ isBusy: false })
  const isRunning = useRef(false)
  const run: Request['run'] = (work) => {
    if (isRunning.current) return
    isRunning.current = true
    setState({ isBusy: true })
    const end = (problem?: string): void => {
      isRunning.current = false
      setState({ isBusy: false, problem })
    }
    work().then(
      () => end(),
      (error: unknown) => end(whyNotSent(toFailure(error), title)),
    )
  }
  return { ...state, run }
}
