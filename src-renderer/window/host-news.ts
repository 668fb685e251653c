import { create } from 'zustand'
import type { CoreConnection } from '../../src-client/connection.ts'
import type { HostNews } from '../../src-shared/protocol.ts'

const WORDS: Record<HostNews, string | undefined> = {
  lost: 'The process that held your panes has died, and their programs with it. Each pane returns as after a reboot.',
  silent: 'The process that holds your panes does not answer. If that lasts, `callsign doctor` says what to do.',
  answering: undefined,
}

/** What has gone wrong with the host, until it is dismissed. */
export const useHostNews = create<{ text?: string }>(() => ({}))

export function followHost(core: CoreConnection): void {
  core.listen((event) => {
    if (event.type === 'host') useHostNews.setState({ text: WORDS[event.news] })
    // The app's host starts with the first pane, and may fail to.
    if (event.type !== 'opened' && !(event.type === 'host' && event.news === 'answering')) return
    core.call('status', {}).then(
      ({ hostProblem }) => useHostNews.setState({ text: hostProblem }),
      // The next connection asks again.
      () => undefined,
    )
  })
}
