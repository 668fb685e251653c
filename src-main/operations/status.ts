import { setTimeout as sleep } from 'node:timers/promises'
import type { Operation } from './operation.ts'

/** Every command that starts or stops the core asks this, so a slow disk must not hold it up. */
const REPORT_WAIT_MS = 2000

export const status: Operation<'status'> = async (context) => {
  const { restore, store, views } = context
  await Promise.race([restore.checked, sleep(REPORT_WAIT_MS, undefined, { ref: false })])
  store.noteRecoveryTold()
  return {
    ...context.status(),
    recovery: store.recovery,
    settingsProblem: context.settings.state.problem,
    restore: restore.reportOn(views.workspace().panes),
  }
}
