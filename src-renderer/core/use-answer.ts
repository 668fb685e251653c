import { useEffect, useState } from 'react'
import { messageOf } from '../../src-shared/errors.ts'
import { useCore, type CoreHandle } from './handle.ts'

/** The answer to `ask`, asked again whenever it is a new function. A late answer to an earlier question is dropped. */
export function useAnswer<T>(
  ask: (core: CoreHandle) => Promise<T>,
  delayMs: number = 0,
): { value?: T; error?: string } {
  const core = useCore()
  const [answer, setAnswer] = useState<{ value?: T; error?: string; to: typeof ask }>()
  useEffect(() => {
    let isWanted = true
    const timer = setTimeout(() => {
      ask(core).then(
        (value) => isWanted && setAnswer({ value, to: ask }),
        (error: unknown) => isWanted && setAnswer({ error: messageOf(error), to: ask }),
      )
    }, delayMs)
    return () => {
      isWanted = false
      clearTimeout(timer)
    }
  }, [core, ask, delayMs])
  return answer?.to === ask ? answer : {}
}
