import { CallsignError } from '../../src-shared/errors.ts'

/** Runs `wait` with a signal that also fires after `seconds`, with TIMEOUT as its reason. */
export async function withTimeout<T>(
  signal: AbortSignal,
  seconds: number | undefined,
  explain: () => string,
  wait: (signal: AbortSignal) => Promise<T>,
): Promise<T> {
  if (seconds === undefined) return wait(signal)
  const timeout = new AbortController()
  const expire = (): void => timeout.abort(new CallsignError('TIMEOUT', `Gave up after ${seconds} s: ${explain()}`))
  const timer = setTimeout(expire, seconds * 1000)
  try {
    return await wait(AbortSignal.any([signal, timeout.signal]))
  } finally {
    clearTimeout(timer)
  }
}
