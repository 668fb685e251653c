import { countOf } from '../../src-shared/count-of.ts'
import type { Operation } from './operation.ts'

export const busyPanes: Operation<'busyPanes', 'sessions' | 'views'> = async ({ sessions, views }) => {
  const all = views.workspace().panes.map(async ({ id: paneId, title, queued }) => {
    const own = await sessions.get(paneId).busyWith()
    const doing = queued ? `${own ? `${own}, with` : 'has'} ${countOf(queued.length, 'queued prompt')}` : own
    return doing === undefined ? [] : [{ paneId, title, doing }]
  })
  return { busy: (await Promise.all(all)).flat() }
}
