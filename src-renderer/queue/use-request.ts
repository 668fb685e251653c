import { whyNotSent } from '../actions/not-sent.ts'
import { useAttempt, type Attempt } from '../ui/use-attempt.ts'

/** For what is asked of the queue of the pane that has this title. */
export function useRequest(title: string): Attempt & { problem?: string } {
  const attempt = useAttempt()
  return { ...attempt, problem: attempt.failure && whyNotSent(attempt.failure, title) }
}
