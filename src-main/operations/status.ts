import { setTimeout as sleep } from 'node:timers/promises'
import type { Operation } from './operation.ts'

/** Every command that starts or stops the core asks this, so a slow disk must not hold it up. */
const REPORT_WAIT_MS = 2000

export const status: Operation<'status', 'core' | 'records' | 'restore' | 'settings' | 'views'> = async ({
  core,
  records,
  restore,
  settings,
  views,
}) => {
  const { store } = records
  await Promise.race([restore.checked, sleep(REPORT_WAIT_MS, undefined, { ref: false })])
  store.noteRecoveryTold()
  return {
    ...core.status(),
    recovery: store.recovery,
    settingsProblem: settings.state.problem,
    restore: restore.reportOn(views.workspace().panes),
  }
}
