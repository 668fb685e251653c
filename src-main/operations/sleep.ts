import { putToSleep, type SleepScope } from '../sessions/sleep/put-to-sleep.ts'
import type { Operation } from './operation.ts'

export const sleep: Operation<'sleep', 'targets' | keyof SleepScope> = async (context, { target }) => {
  const { id } = context.targets.pane(target)
  await putToSleep(context, id)
  await context.sessions.get(id).untilFallenAsleep()
  return context.views.pane(id)
}
