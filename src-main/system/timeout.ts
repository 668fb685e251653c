import { CallsignError } from '../../src-shared/errors.ts'

/** Runs `task` with a signal that also fires after `seconds`, with TIMEOUT as its reason. `explain` says how things stand then. */
export async function withTimeout<T>(
  seconds: number | undefined,
  signal: AbortSignal,
  task: (signal: AbortSignal) => Promise<T>,
  explain?: () => string,
): Promise<T> {
  if (seconds === undefined) return task(signal)
  const timeout = new AbortController()
  const timer = setTimeout(() => {
    const message = explain ? `Gave up after ${seconds} s: ${explain()}` : `There was no answer within ${seconds} s.`
    timeout.abort(new CallsignError('TIMEOUT', message))
  }, seconds * 1000)
  try {
    return await task(AbortSignal.any([signal, timeout.signal]))
  } finally {
    clearTimeout(timer)
  }
}
