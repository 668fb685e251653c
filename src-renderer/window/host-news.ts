import { create } from 'zustand'
import type { CoreConnection } from '../../src-client/connection.ts'

const LOST =
  'The process that held your panes has died, and their programs with it. Each pane returns as after a reboot.'

/** What has gone wrong with the host, until it is dismissed. */
export const useHostNews = create<{ text?: string }>(() => ({}))

export function followHost(core: CoreConnection): void {
  core.listen(({ type }) => {
    if (type === 'hostLost') useHostNews.setState({ text: LOST })
    if (type !== 'opened') return
    core.call('status', {}).then(
      ({ hostProblem }) => useHostNews.setState({ text: hostProblem }),
      // The next connection asks again.
      () => undefined,
    )
  })
}
