import { dequal } from 'dequal'
import { isOnScreen } from '../../src-shared/attention.ts'
import type { CoreHandle } from '../core/handle.ts'
import { useWindow } from './state.ts'

/** Those under the inbox or a preview too, since the user comes back to them. */
export function shownPaneIds({ workspace }: CoreHandle): string[] {
  const view = { ...useWindow.getState(), isCovered: undefined }
  return document.hidden ? [] : (workspace?.panes ?? []).filter((pane) => isOnScreen(pane, view)).map(({ id }) => id)
}

/** Tells the core which panes this window shows, since those do not fall asleep. */
export function followShownPanes(core: CoreHandle): void {
  let told: string[] = []
  const tell = (): void => {
    const paneIds = shownPaneIds(core)
    if (dequal(paneIds, told)) return
    told = paneIds
    // The next connection tells it again, and an older core puts nothing to sleep.
    core.call('showPanes', { paneIds }).catch(() => undefined)
  }
  useWindow.subscribe(tell)
  document.addEventListener('visibilitychange', tell)
  core.listen(({ type }) => {
    if (type !== 'opened') return
    told = []
    tell()
  })
}
